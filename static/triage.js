// Small conveniences. The server renders everything; elements opt in by data-*.
"use strict";

const IDLE_AFTER_MS = 3 * 60 * 1000;
let lastUsed = Date.now();
const lastPolled = new Map();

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

// htmx would otherwise go back to a preserved field after every later request.
document.addEventListener("focusin", ({ target }) => target.removeAttribute("autofocus"));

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
  const asker = detail.requestConfig.elt;
  if (!("whileVisible" in asker.dataset)) return lastPolled.clear();
  const isPressed = document.querySelector(":is(a, button, label):active");
  const isSame = detail.serverResponse === lastPolled.get(asker.id);
  if (isPressed || isSame || !asker.isConnected) detail.shouldSwap = false;
  else lastPolled.set(asker.id, detail.serverResponse);
});

// By verb, since a poll that gets through must not hide that a change did not.
const failedVerbs = new Set();

document.addEventListener("htmx:afterRequest", ({ detail: { successful, requestConfig } }) => {
  if (!successful) return;
  for (const verb of ["get", requestConfig.verb]) failedVerbs.delete(verb);
  document.getElementById("offline").hidden = failedVerbs.size === 0;
});

for (const failure of ["htmx:responseError", "htmx:sendError"]) {
  document.addEventListener(failure, ({ detail }) => {
    failedVerbs.add(detail.requestConfig.verb);
    document.getElementById("offline").hidden = false;
  });
}
