// Shows that a slow form is being worked on, takes an offered name, ticks whole lists, and leaves a finished import.
document.addEventListener("submit", ({ target }) => target.querySelector("[data-busy]")?.removeAttribute("hidden"));
addEventListener("pageshow", () => document.querySelectorAll("[data-busy]").forEach((busy) => (busy.hidden = true)));

document.addEventListener("click", ({ target }) => {
  const { fill, name, tick } = target.dataset;
  if (fill) document.getElementById(fill).value = name;
  if (tick) target.closest("fieldset").querySelectorAll("input").forEach((box) => (box.checked = tick === "all"));
});
document.querySelectorAll("[data-scripted]").forEach((control) => (control.hidden = false));

const done = document.querySelector("[data-done]");
if (done) location.replace(done.href);
