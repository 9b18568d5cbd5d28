// Each change redraws the page. What was scrolled, unfolded or entered while the answer was on its way stays so.
(() => {
  const all = (selector) => [...document.querySelectorAll(`#sheet :is(${selector})[id]`)];
  const entered = () => all("input, select").map(({ id, value, checked }) => ({ id, value, checked }));
  let [sent, kept, late] = [[], [], []];

  document.addEventListener("htmx:configRequest", () => (sent = entered().map((each) => JSON.stringify(each))));
  document.addEventListener("htmx:beforeSwap", () => {
    kept = all(".scroll, details").map(({ id, scrollLeft, open }) => ({ id, scrollLeft, open }));
    late = entered().filter((each) => !sent.includes(JSON.stringify(each)));
  });
  document.addEventListener("htmx:afterSwap", () => {
    for (const { id, ...state } of [...kept, ...late]) Object.assign(document.getElementById(id) ?? {}, state);
  });

  // Continue waits for the last change to be stored, which gives the page a new version.
  let continuing = false;
  document.addEventListener("submit", (event) => {
    continuing = Boolean(document.querySelector("#sheet.htmx-request"));
    if (continuing) event.preventDefault();
  }, true);
  document.addEventListener("htmx:afterSettle", () => {
    if (late.length) htmx.trigger("#sheet", "change");
    else if (continuing) document.querySelector("[name=continue]").click();
  });
})();
