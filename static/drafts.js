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

// A saved reply or a suggestion goes in where the cursor was, and never runs into a sentence.
document.addEventListener("click", ({ target }) => {
  const saved = target.closest("[data-inserts]");
  const field = document.querySelector(".replying textarea");
  if (!saved || !field) return;
  saved.closest("dialog")?.close();
  const gap = /[.,:!?]$/.test(field.value.slice(0, field.selectionStart)) ? "\n\n" : "";
  field.setRangeText(gap + saved.dataset.inserts, field.selectionStart, field.selectionEnd, "end");
  field.dispatchEvent(new Event("input", { bubbles: true }));
  field.focus();
});

document.addEventListener("htmx:afterSwap", restoreDrafts);
restoreDrafts();
