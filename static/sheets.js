// Each change redraws the page. What is scrolled or unfolded stays so, and Continue does not overtake a change.
(() => {
  let kept = [];
  let continuing = false;
  document.addEventListener("htmx:beforeSwap", () => {
    kept = [...document.querySelectorAll("#sheet :is(.scroll, details)[id]")].map(({ id, scrollLeft, open }) => ({ id, scrollLeft, open }));
  });
  document.addEventListener("htmx:afterSwap", () => {
    for (const { id, ...state } of kept) Object.assign(document.getElementById(id) ?? {}, state);
    if (continuing) document.querySelector("[name=continue]").focus();
    continuing = false;
  });
  document.addEventListener("submit", (event) => {
    if (!document.querySelector("#sheet.htmx-request")) return;
    event.preventDefault();
    continuing = true;
  }, true);
})();
