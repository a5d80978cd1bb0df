// Keyboard and small conveniences. The server renders everything; elements opt in by data-*.
"use strict";

const isTyping = (element) => element.matches("input, textarea, select");

function press(key) {
  const target = document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (target) isTyping(target) ? target.focus() : target.click();
  return Boolean(target);
}

function moveThroughRows(step) {
  const rows = [...document.querySelectorAll("[data-row]")];
  rows[Math.max(0, rows.indexOf(document.activeElement) + step)]?.focus();
  return rows.length > 0;
}

function handleKey({ key, code, target, repeat }) {
  if (isTyping(target)) {
    if (key === "Escape") target.blur();
    if (key !== "Enter" || !target.matches("[data-no-enter] input")) return false;
    document.getElementById(target.dataset.enter)?.click();
    return true;
  }
  if (key === "Enter" && target.matches("a, button, summary")) return false;
  // Some layouts need Shift for digits. The key's place is what reviewers learn.
  const name = key === "/" ? key : (code.match(/^Digit(\d)$/)?.[1] ?? key);
  const typed = name.length === 1 ? name.toLowerCase() : name;
  if ((typed === "j" || typed === "k") && moveThroughRows(typed === "j" ? 1 : -1)) return true;
  // A key that is held down must not answer tickets that nobody has read.
  return !repeat && press(typed);
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || !event.key) return;
  if (handleKey(event)) event.preventDefault();
});

async function copy(button) {
  const source = document.getElementById(button.dataset.copy);
  // The clipboard needs https or localhost. Elsewhere the text is left selected.
  getSelection().selectAllChildren(source);
  if (!navigator.clipboard) return;
  await navigator.clipboard.writeText(source.textContent);
  button.querySelector("span").textContent = "Copied";
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (!button) return;
  if (button.dataset.copy) copy(button);
  if (button.dataset.confirm && !confirm(button.dataset.confirm)) event.preventDefault();
  if (button.matches(".menu")) button.ariaExpanded = String(button.ariaExpanded !== "true");
});

document.addEventListener("htmx:beforeRequest", (event) => {
  if (document.hidden && event.target.matches("[data-while-visible]")) event.preventDefault();
});

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  document.getElementById("offline").hidden = detail.xhr.status > 0 && detail.xhr.status < 400;
});
