// Keeps what is typed into a field with data-draft, in this tab, until the server has saved it.
"use strict";

const draftKey = (id) => `draft:${document.getElementById("desk").dataset.user}:${id}`;

function restoreDrafts() {
  for (const toast of document.querySelectorAll("#toasts [data-about]")) {
    sessionStorage.removeItem(draftKey(toast.dataset.about));
    toast.removeAttribute("data-about");
  }
  for (const field of document.querySelectorAll("[data-draft]")) {
    const draft = sessionStorage.getItem(draftKey(field.id)) ?? "";
    if (field.value !== draft) field.value = draft;
  }
}

document.addEventListener("input", ({ target }) => {
  if (target.matches("[data-draft]")) sessionStorage.setItem(draftKey(target.id), target.value);
});

document.addEventListener("keydown", ({ key, ctrlKey, metaKey, shiftKey, target }) => {
  if (key !== "Enter" || !(ctrlKey || metaKey) || !target.matches("[data-draft]")) return;
  target.blur(); // Shortcuts work again at once.
  const other = shiftKey && target.form.querySelector("[data-with-shift]");
  other ? other.click() : target.form.requestSubmit();
});

const BLANK = /\[(?:name|address|number|link)\]/;

// At the cursor, and never over a selection or into a word. Ctrl Z takes it out again.
function insert(field, text) {
  const { selectionStart, selectionEnd, value } = field;
  const at = selectionStart === selectionEnd ? selectionEnd : value.length;
  const inserted = (/\S/.test(value.charAt(at - 1)) ? "\n\n" : "") + text;
  field.focus();
  field.setSelectionRange(at, at);
  if (!document.execCommand("insertText", false, inserted)) {
    field.setRangeText(inserted, at, at, "end");
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
  // What is typed next fills the first blank, so that nobody sends "Hi [name]".
  const blank = BLANK.exec(field.value.slice(at, field.selectionEnd));
  if (blank) field.setSelectionRange(at + blank.index, at + blank.index + blank[0].length);
}

document.addEventListener("click", ({ target }) => {
  const saved = target.closest("[data-inserts]");
  const field = document.querySelector(".replying textarea");
  if (!saved || !field) return;
  saved.closest("dialog")?.close();
  insert(field, saved.dataset.inserts);
});

document.addEventListener("htmx:afterSwap", restoreDrafts);
restoreDrafts();
