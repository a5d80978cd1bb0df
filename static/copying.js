// A reply that cannot be sent from here is copied instead. It stays in its box.
"use strict";

async function copyReply(field) {
  try {
    await navigator.clipboard.writeText(field.value);
    return "Copied";
  } catch {
    // The clipboard needs https or localhost. Elsewhere only the older way works.
    field.select();
    return document.execCommand("copy") ? "Copied" : "Selected: press Ctrl C";
  }
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.matches("[data-copies]")) return;
  event.preventDefault();
  const label = form.querySelector("[data-copy-label]");
  label.textContent = await copyReply(form.elements.text);
  form.addEventListener("input", () => (label.textContent = "Copy"), { once: true });
});
