// Small conveniences. The server renders everything; elements opt in by data-*.
"use strict";

const IDLE_AFTER_MS = 3 * 60 * 1000;
let lastUsed = Date.now();
let lastPolled = "";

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

for (const use of ["keydown", "pointerdown", "pointermove", "wheel"]) {
  document.addEventListener(use, () => (lastUsed = Date.now()), { passive: true });
}

document.addEventListener("htmx:beforeRequest", (event) => {
  const { dataset } = event.detail.elt;
  if ("whileVisible" in dataset && document.hidden) event.preventDefault();
  // A review page left open on an empty desk must not keep its ticket from colleagues.
  if ("whileUsed" in dataset && Date.now() - lastUsed > IDLE_AFTER_MS) event.preventDefault();
});

// Replacing a link while it is pressed loses the click, and any replacing resets a screen reader.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (!("whileVisible" in detail.requestConfig.elt.dataset)) return;
  const isPressed = document.querySelector("a:active");
  if (isPressed || detail.serverResponse === lastPolled) detail.shouldSwap = false;
  else lastPolled = detail.serverResponse;
});

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  document.getElementById("offline").hidden = detail.xhr.status > 0 && detail.xhr.status < 400;
});
