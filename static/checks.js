// "Check my reply". A verdict is shown only while the text is the one that was checked.
"use strict";

function sayOfCheck(words) {
  document.getElementById("reply-check")?.replaceChildren(...(words ? [words] : []));
}

document.addEventListener("input", ({ target }) => {
  if (target.matches(".replying textarea")) sayOfCheck("");
});

document.addEventListener("htmx:beforeSend", ({ detail: { elt, xhr } }) => {
  if (!elt.matches("[data-checks]")) return;
  const field = elt.form.elements.text;
  const checked = field.value;
  const isCurrent = () => elt.isConnected && field.value === checked;
  const ignoreIfStale = (event) => isCurrent() || event.preventDefault();
  sayOfCheck("Checking…");
  elt.addEventListener("htmx:beforeOnLoad", ignoreIfStale, { once: true });
  xhr.addEventListener("loadend", () => {
    elt.removeEventListener("htmx:beforeOnLoad", ignoreIfStale);
    if (xhr.status !== 200 && isCurrent()) sayOfCheck("Your reply was not checked. Try again.");
  });
});
