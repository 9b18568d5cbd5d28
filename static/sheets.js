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

  // A date that is being typed changes with each digit of its year, so it counts only once it is left.
  document.addEventListener("change", (event) => event.target.matches("[type=date]:focus") && event.stopPropagation(), true);
  document.addEventListener("focusout", ({ target }) => {
    if (target.matches("[type=date]") && target.value !== target.defaultValue) htmx.trigger("#sheet", "change");
  });

  // Continue waits for the last change to be stored, which gives the page a new version.
  let continuing = false;
  document.addEventListener("submit", (event) => {
    continuing = Boolean(document.querySelector("#sheet.htmx-request"));
    if (continuing) event.preventDefault();
  }, true);
  document.addEventListener("htmx:afterRequest", ({ detail }) => (continuing &&= detail.successful));
  document.addEventListener("htmx:afterSettle", () => {
    if (late.length) htmx.trigger("#sheet", "change");
    else if (continuing) document.querySelector("[name=continue]").click();
  });
})();
