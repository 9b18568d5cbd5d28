// The calculator follows what is typed, and so do the ways out of it that should keep the table.
(() => {
  const form = document.querySelector(".calculator");
  const typed = () => new URLSearchParams(new FormData(form));

  // Asks several times a second during a drag, and always after the last input, which htmx's own throttle drops.
  let asking;
  form.addEventListener("input", () => {
    for (const link of document.querySelectorAll("[data-system]")) link.search = `${typed()}&under=${link.dataset.system}`;
    asking ||= setTimeout(() => {
      asking = 0;
      htmx.trigger(form, "recalculate");
    }, 120);
  });

  // The address is not enough here: it follows only once an answer has come.
  document.getElementById("language").addEventListener("submit", ({ target }) => (target.next.value = `${location.pathname}?${typed()}`));

  htmx.onLoad(() => {
    for (const input of form.querySelectorAll("[aria-invalid]")) {
      input.setAttribute("aria-invalid", document.getElementById(`${input.id}-error`).hasChildNodes());
      // The number pad of iOS, which alone has this property, has no minus.
      if ("signed" in input.dataset && CSS.supports("-webkit-touch-callout", "none")) input.inputMode = "text";
    }
  });
})();
