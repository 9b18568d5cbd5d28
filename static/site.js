// What every page needs: visible failures, copy and print buttons, sliders, and the offline worker.

// A name as a search compares it: without letter case or accents.
const fold = (name) => name.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/\s+/g, " ").trim();

(() => {
  document.documentElement.classList.add("js");

  const trouble = document.getElementById("trouble");
  for (const name of ["htmx:responseError", "htmx:sendError", "htmx:timeout"]) {
    document.addEventListener(name, (event) => {
      const { elt } = event.detail;
      if (!elt.closest("[data-quiet]")) trouble.hidden = false;
      // Figures for other inputs than those on the screen must not stay there.
      for (const part of [elt, ...elt.querySelectorAll("*")]) if (part.matches("[data-perishable]")) part.replaceChildren();
    });
  }
  document.addEventListener("htmx:afterSwap", () => (trouble.hidden = true));
  trouble.addEventListener("click", () => (trouble.hidden = true));

  document.addEventListener("click", async ({ target }) => {
    if (target.closest("[data-print]")) print();
    const button = target.closest("[data-copy]");
    if (!button) return;
    const source = document.getElementById(button.dataset.copy);
    source.select();
    // Over plain HTTP, as on a home network, browsers have no clipboard API.
    if (navigator.clipboard) await navigator.clipboard.writeText(source.value);
    else document.execCommand("copy");
    button.textContent = button.dataset.copied;
  });

  // A slider and its number field follow each other. Capturing runs this before htmx reads the form.
  document.addEventListener("input", ({ target }) => {
    for (const twin of target.closest(".slider")?.querySelectorAll("input") ?? []) {
      if (twin !== target) twin.value = target.value.replace(",", ".");
    }
  }, true);

  // Searches and filters change the address after the page has loaded.
  document.getElementById("language").addEventListener("submit", ({ target }) => (target.next.value = location.pathname + location.search));

  document.addEventListener("input", ({ target }) => {
    if (!target.matches("[data-filters-ticks]")) return;
    for (const label of target.nextElementSibling.children) {
      label.hidden = !fold(label.textContent).includes(fold(target.value));
    }
  });

  // The server takes a form once, however often it comes. A second tap would still cut off the answer to the first.
  let lastSubmit = -Infinity;
  addEventListener("submit", (event) => {
    if (event.defaultPrevented || !event.target.elements.ticket) return;
    if (event.timeStamp - lastSubmit < 1500) event.preventDefault();
    else lastSubmit = event.timeStamp;
  });

  const zone = document.querySelector("select[data-guess-zone]");
  const here = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (zone && [...zone.options].some((option) => option.value === here)) zone.value = here;

  if (document.body.dataset.member && navigator.serviceWorker) {
    navigator.serviceWorker.register(document.body.dataset.worker).then(() => navigator.serviceWorker.ready).then((registration) => {
      registration.active.postMessage(document.body.dataset.stamp);
    });
  } else if (window.caches) {
    caches.delete("offline"); // The kept form holds the club's names.
  }
})();
