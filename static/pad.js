// The score pad's grid: a row for each round or category, a column for each side, and the totals.
const scorePad = (() => {
  const { form, part, seats, input } = logForm;
  const { key, read, written, partsOf, pointsOf, isScored, totalOf, misses, setParts } = seatParts;
  const { isRound, categories } = padSetup;
  const pad = part("pad");
  const WIDE = 6; // More columns than these scroll sideways.
  const CRAMPED = 24; // With more digits than these across the row, they are drawn smaller.
  const figures = new Intl.NumberFormat(document.documentElement.lang, { useGrouping: false, maximumFractionDigits: 9 });
  let rows = []; // Each with its label, and whether it subtracts.
  let drawn = []; // The seats that have columns.
  let wakeLock = null;

  const teamOf = (seat) => input(seat, "team").value.trim();
  const mates = (seat) => seats().filter((other) => other !== seat && teamOf(seat) && key(teamOf(other)) === key(teamOf(seat)));
  const nameOf = (seat) => (mates(seat).length && !mates(seat).some(isScored) ? teamOf(seat) : seat.getAttribute("aria-label"));
  const cells = () => [...part("pad-rows").querySelectorAll("input")];
  const copy = (id) => part(id).content.firstElementChild.cloneNode(true);

  // A team has one column: that of whoever has its points, or else of its first member.
  function columns() {
    const leads = (seat) => mates(seat).every((other) => seats().indexOf(other) > seats().indexOf(seat));
    const inUse = (seat) => isScored(seat) || document.activeElement.seat === seat;
    return seats().filter((seat) => inUse(seat) || (leads(seat) && !mates(seat).some(inUse)));
  }

  // Rounds, with an empty one after the last; the game's categories; and whatever else this session has points in.
  function findRows() {
    const stored = seats().flatMap(partsOf);
    const last = Math.max(0, ...stored.map(([label]) => (isRound(label) ? Number(label) : 0)));
    const count = Math.min(form.pad_rounds.checked || last ? last + 1 : 0, pad.dataset.most);
    const found = new Map();
    const rounds = Array.from({ length: count }, (_, n) => ({ label: String(n + 1) }));
    // While a cell is typed in, no row moves or goes, though it be emptied.
    const kept = document.activeElement.row ? rows : [];
    for (const row of [...rounds, ...categories(), ...kept, ...stored.map(([label]) => ({ label }))]) {
      const gives = stored.some(([label, points]) => key(label) === key(row.label) && typeof points === "number" && points > 0);
      if (!found.has(key(row.label))) found.set(key(row.label), { label: row.label, minus: Boolean(row.minus) && !gives });
    }
    return [...found.values()];
  }

  function drawRow(row) {
    const line = copy("pad-row");
    const title = isRound(row.label) ? pad.dataset.round.replace("…", row.label) : `${row.minus ? "− " : ""}${row.label}`;
    const blank = line.querySelector("input");
    line.querySelector("b").textContent = title;
    line.setAttribute("aria-label", title);
    line.dataset.key = JSON.stringify([row.label, row.minus]);
    blank.replaceWith(...drawn.map((seat) => Object.assign(blank.cloneNode(), { seat, row })));
    return line;
  }

  // A row that is there stays, since the keyboard closes if its cell is replaced.
  function drawRows() {
    const before = drawn;
    drawn = columns();
    const sameSeats = before.length === drawn.length && before.every((seat, n) => seat === drawn[n]);
    const box = part("pad-rows");
    const old = new Map(sameSeats ? [...box.children].map((line) => [line.dataset.key, line]) : []);
    const lines = rows.map((row) => old.get(JSON.stringify([row.label, row.minus])) ?? drawRow(row));
    for (const line of [...box.children]) if (!lines.includes(line)) line.remove();
    lines.forEach((line, n) => box.children[n] === line || box.insertBefore(line, box.children[n] ?? null));
    part("pad-grid").classList.toggle("crowded", drawn.length > WIDE);
    const sides = new Map(drawn.map((seat) => [seat, { name: nameOf(seat), own: pointsOf(seat) }]));
    for (const cell of cells()) {
      const { name, own } = sides.get(cell.seat);
      const points = own.get(key(cell.row.label));
      cell.setAttribute("aria-label", `${cell.closest(".pad-row").getAttribute("aria-label")}, ${name}`);
      cell.isBad = typeof points === "string";
      if (cell === document.activeElement) continue;
      cell.value = typeof points === "number" ? written(cell.row.minus ? Math.abs(points) : points) : points ?? "";
      cell.classList.toggle("long", cell.value.length * drawn.length > CRAMPED);
      cell.setAttribute("aria-invalid", cell.isBad);
    }
  }

  function drawTotals() {
    const totals = drawn.filter(isScored).map(totalOf);
    const best = Math[form.dataset.scoring === "lowest" ? "min" : "max"](...totals);
    const decides = form.dataset.shows === "score" && (totals.length < drawn.length || totals.some((total) => total !== best));
    part("pad-totals").replaceChildren(...drawn.map((seat) => {
      const column = copy("pad-total");
      const [name, total, leading] = column.children;
      const scored = isScored(seat);
      name.textContent = name.title = nameOf(seat);
      total.textContent = scored ? figures.format(totalOf(seat)) : "–";
      total.classList.toggle("long", total.textContent.length * drawn.length > CRAMPED);
      leading.hidden = !column.classList.toggle("leading", decides && scored && totalOf(seat) === best);
      return column;
    }));
  }

  // What stands in the way of saving: the cell or the score at fault, and why. A cell may be half typed until then.
  function problem(saving) {
    const bad = cells().find((cell) => cell.isBad && (saving || cell !== document.activeElement));
    if (bad) return { field: bad, text: pad.dataset.bad.replace("…", () => bad.value) };
    const missed = seats().find(misses);
    if (!missed) return null;
    // In an edit it is left to the server, which offers to drop the parts.
    return { field: !form.opened && input(missed, "score"), text: pad.dataset.missed.replace("…", () => nameOf(missed)) };
  }

  function drawGrid(saving = false) {
    drawRows();
    drawTotals();
    const found = problem(saving);
    part("pad-problem").textContent = found?.text ?? "";
    return found;
  }

  async function keepAwake() {
    const wanted = () => pad.open && !pad.hidden && document.visibilityState === "visible";
    // The browser lets go of it when the page is hidden, and refuses it on a low battery or without HTTPS.
    const held = await wakeLock;
    if (!wanted()) await held?.release();
    else if (!held || held.released) wakeLock = navigator.wakeLock?.request("screen").catch(() => null);
  }

  logForm.onDraw((used, anew) => {
    rows = findRows();
    pad.hidden = !rows.length && !form.pad_changed.checked;
    part("make-pad").hidden = !pad.hidden;
    if (anew) pad.open = seats().some(isScored) || form.pad_changed.checked;
    part("pad-grid").hidden = !rows.length || !seats().length;
    part("pad-empty").hidden = seats().length > 0;
    drawGrid();
  });

  // This runs before the form's own listeners, which redraw it and keep the draft.
  part("pad-rows").addEventListener("input", ({ target: { seat, row, value } }) => {
    const typed = read(value);
    const points = row.minus && typeof typed === "number" ? -Math.abs(typed) : typed;
    const own = pointsOf(seat);
    if (value.trim()) own.set(key(row.label), points);
    else own.delete(key(row.label));
    setParts(seat, rows.filter(({ label }) => own.has(key(label))).map(({ label }) => [label, own.get(key(label))]));
  });

  function moveOn(cell) {
    (cells()[cells().indexOf(cell) + 1] ?? part("save")).focus();
  }

  part("pad-rows").addEventListener("keydown", ({ key: pressed, target }) => pressed === "Enter" && moveOn(target));
  part("pad-rows").addEventListener("click", ({ target }) => target.matches("[data-next]") && moveOn(document.activeElement));
  part("pad-rows").addEventListener("focusin", ({ target }) => {
    if (!target.seat) return;
    target.select();
    target.closest(".pad-row").querySelector("small").textContent = nameOf(target.seat); // Its column's head may be cut short.
  });
  part("pad-rows").addEventListener("focusout", () => setTimeout(drawGrid)); // A sum then shows as its value.

  pad.addEventListener("toggle", keepAwake);
  document.addEventListener("visibilitychange", keepAwake);

  return {
    // Shows what must be corrected first, if anything.
    objects() {
      const found = drawGrid(true);
      if (!found?.field) return false;
      pad.open = true;
      found.field.focus();
      return true;
    },
  };
})();
