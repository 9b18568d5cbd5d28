// Factions, who went first, the variant and expansions. They stay folded away until the game has used them.
(() => {
  const { form, part, seats, input, chip } = logForm;
  const lines = () => form.expansions.value.split("\n").map((line) => line.trim()).filter(Boolean);
  const has = (name) => lines().some((line) => line.toLowerCase() === name.toLowerCase());
  const chips = part("expansions").lastElementChild;
  let shown = null;

  function toggle(name) {
    const others = lines().filter((line) => line.toLowerCase() !== name.toLowerCase());
    form.expansions.value = (has(name) ? others : [...others, name]).join("\n");
  }

  function offer(used) {
    for (const [id, names = []] of [["factions", used.played_as], ["variants", used.variant]]) {
      part(id).replaceChildren(...names.map((name) => new Option("", name)));
    }
    chips.replaceChildren(...(used.expansions ?? []).map((name) => chip(name, false, () => toggle(name))));
    for (const name of ["variant", "expansions"]) part(used[name] || form[name].value ? "setup" : "setup-home").append(part(name));
    part("setup").hidden = !part("setup").children.length;
  }

  logForm.onDraw((used, anew) => {
    if (anew || used.game !== shown) offer(used);
    shown = used.game;
    for (const button of chips.children) button.setAttribute("aria-pressed", has(button.textContent));
    form.classList.toggle("with-factions", Boolean(used.played_as) || seats().some((seat) => input(seat, "played_as").value));
    form.classList.toggle("with-starter", Boolean(used.first) || seats().some((seat) => input(seat, "first").checked));
  });

  // Only one side goes first.
  form.addEventListener("input", ({ target }) => {
    if (!target.matches(".went-first :checked")) return;
    const side = (seat) => input(seat, "team").value.toLowerCase() || seat;
    for (const seat of seats()) if (side(seat) !== side(target.closest(".seat"))) input(seat, "first").checked = false;
  });
})();
