// Nobody scrolls a TV, so each turn is fitted to the screen. Results that do not fit open the next turn.
(() => {
  const root = document.documentElement;
  const results = () => [...document.querySelectorAll("#results > ul > li")];
  const overflows = () => root.scrollHeight > root.clientHeight;

  function fit() {
    const others = results().slice(1);
    const isTv = matchMedia("(min-width: 60rem)").matches; // As in site.css.
    for (const result of others) result.hidden = isTv;
    if (!isTv) return;
    // The text shrinks only if the table, or the first result alone, is too tall.
    for (let percent = 100; percent >= 20; percent -= 5) {
      root.style.setProperty("--scale", percent / 100);
      if (!overflows()) break;
    }
    for (const result of others) {
      result.hidden = false;
      result.hidden = overflows();
      if (result.hidden) break;
    }
  }

  document.addEventListener("htmx:configRequest", ({ detail }) => {
    detail.parameters.first -= results().filter((result) => result.hidden).length;
  });
  document.addEventListener("htmx:afterSwap", fit);
  addEventListener("resize", fit);
  fit();
})();
