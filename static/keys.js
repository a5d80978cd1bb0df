// Keyboard shortcuts. An element names its key in data-key, and a list's rows have data-row.
"use strict";

const isField = (element) => element.matches("input:not([type=radio]), textarea, select");

function press(key) {
  // A page's own key beats the sidebar's.
  const selector = `[data-key="${CSS.escape(key)}"]`;
  const target = document.querySelector(`main ${selector}`) ?? document.querySelector(selector);
  if (target) isField(target) ? target.focus() : target.click();
  return Boolean(target);
}

function moveThroughRows(step) {
  const rows = [...document.querySelectorAll("[data-row]")];
  rows[Math.max(0, rows.indexOf(document.activeElement) + step)]?.focus();
  return rows.length > 0;
}

function handleKeyInField({ key, target }) {
  if (key === "Escape") target.blur();
  if (key !== "Enter" || !target.matches("[data-no-enter] input")) return false;
  document.getElementById(target.dataset.enter)?.click();
  return true;
}

function handleShortcut({ key, code, target, repeat }) {
  if (localStorage.keysOff || document.querySelector(":popover-open")) return false;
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
  const handle = isField(event.target) ? handleKeyInField : handleShortcut;
  if (handle(event)) event.preventDefault();
});

// Speech input sets off single-key shortcuts by accident.
const keysOff = document.getElementById("keys-off");
keysOff.checked = Boolean(localStorage.keysOff);
keysOff.addEventListener("change", () => (localStorage.keysOff = keysOff.checked ? "yes" : ""));
