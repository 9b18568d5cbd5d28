// The score pad. Its cells have no names: each seat keeps its parts in one hidden input, which drafts and the outbox hold.
const scorePad = (() => {
  const { form, part, seats, input } = logForm;
  const pad = part("pad");
  const NUMBER = "(?:\\d+(?:\\.\\d*)?|\\.\\d+)";
  const SUM = new RegExp(`^[-+ ]*${NUMBER}(?: *[-+][-+ ]*${NUMBER})*[+ ]*$`);
  const THOUSANDS = /(^|[^\d.,])[1-9]\d{0,2},\d{3}(?!\d)/;
  const figures = new Intl.NumberFormat(document.documentElement.lang, { useGrouping: false, maximumFractionDigits: 9 });
  let game = null;
  let rows = []; // Each with its label, and whether it subtracts.
  let drawn = []; // The seats that have columns.
  let made = null; // The pad that the member has made or changed, and for which game.
  let owners = []; // For each line of its text, the row that it last named.
  let wakeLock = null;

  const isRound = (label) => /^[1-9]\d*$/.test(label) && Number(label) <= pad.dataset.most;
  const key = (label) => label.toLowerCase();
  const rounded = (number) => Number(number.toFixed(9));
  const teamOf = (seat) => input(seat, "team").value.trim();
  const mates = (seat) => seats().filter((other) => other !== seat && teamOf(seat) && key(teamOf(other)) === key(teamOf(seat)));
  const scoredMates = (seat) => mates(seat).filter((other) => partsOf(other).length);
  const nameOf = (seat) => (mates(seat).length && !scoredMates(seat).length ? teamOf(seat) : seat.getAttribute("aria-label"));
  const cells = () => [...part("pad-rows").querySelectorAll("input")];
  const copy = (id) => part(id).content.firstElementChild.cloneNode(true);
  const typedPad = () => ({ game, pad: form.pad.value, rounds: form.pad_rounds.checked });
  const isFilled = () => seats().some((seat) => partsOf(seat).length);

  // As `parse_score` reads it on the server. What is no score stays text, for the server to refuse as well.
  function read(text) {
    const plain = text.replace(/,/g, ".").replace(/[−–]/g, "-").trim();
    if (!SUM.test(plain) || THOUSANDS.test(text)) return text;
    const terms = [...plain.matchAll(new RegExp(`([-+ ]*)(${NUMBER})`, "g"))];
    return rounded(terms.reduce((sum, [, signs, number]) => sum + number * (-1) ** (signs.split("-").length - 1), 0));
  }

  function partsOf(seat) {
    try {
      return Object.entries(JSON.parse(input(seat, "parts").value));
    } catch {
      return [];
    }
  }

  const partOf = (seat, label) => partsOf(seat).find(([own]) => key(own) === key(label))?.[1];
  const numberOf = (points) => (typeof points === "string" ? Number(read(points.replace(/[-+ ]+$/, ""))) || 0 : points);
  const totalOf = (seat) => rounded(partsOf(seat).reduce((sum, [, points]) => sum + numberOf(points), 0));

  // A score that was typed by hand is never overwritten.
  function setParts(seat, parts) {
    const follows = !input(seat, "score").value.trim() || (partsOf(seat).length && !misses(seat));
    input(seat, "parts").value = parts.length ? JSON.stringify(Object.fromEntries(parts)) : "";
    if (follows) showTotal(seat);
  }

  function showTotal(seat) {
    input(seat, "score").value = partsOf(seat).length ? figures.format(totalOf(seat)).replace(",", ".") : "";
  }

  function misses(seat) {
    const score = input(seat, "score").value;
    return partsOf(seat).length && score.trim() && read(score) !== totalOf(seat);
  }

  // A team has one column: that of whoever has its points, or else of its first member.
  function columns() {
    const leads = (seat) => mates(seat).every((other) => seats().indexOf(other) > seats().indexOf(seat));
    const typing = (seat) => document.activeElement.seat === seat;
    return seats().filter((seat) => partsOf(seat).length || typing(seat) || (leads(seat) && !scoredMates(seat).length && !mates(seat).some(typing)));
  }

  // For each line of the pad's text, its category, or null if it has none.
  function padLines() {
    const lines = form.pad.value.split("\n").map((line) => line.trim().replace(/\s+/g, " ").match(/^([-−–+]?) ?(.*)/));
    return lines.map(([, sign, label]) => (label && !isRound(label) ? { label, minus: !["", "+"].includes(sign) } : null));
  }

  // Rounds, with an empty one after the last; the game's categories; and whatever else this session has points in.
  function findRows() {
    const stored = seats().flatMap(partsOf);
    const last = Math.max(0, ...stored.map(([label]) => (isRound(label) ? Number(label) : 0)));
    const count = Math.min(form.pad_rounds.checked || last ? last + 1 : 0, pad.dataset.most);
    const found = new Map();
    const rounds = Array.from({ length: count }, (_, n) => ({ label: String(n + 1) }));
    const emptied = rows.filter((row) => row.used); // Its row stays while a last cell is being retyped.
    for (const row of [...rounds, ...padLines().filter(Boolean), ...emptied, ...stored.map(([label]) => ({ label }))]) {
      const own = stored.filter(([label]) => key(label) === key(row.label));
      const gives = own.some(([, points]) => typeof points === "number" && points > 0);
      if (!found.has(key(row.label))) found.set(key(row.label), { label: row.label, minus: row.minus && !gives, used: row.used || own.length > 0 });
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
    part("pad-grid").classList.toggle("crowded", drawn.length > 6);
    for (const cell of cells()) {
      const points = partOf(cell.seat, cell.row.label);
      cell.setAttribute("aria-label", `${cell.closest(".pad-row").getAttribute("aria-label")}, ${nameOf(cell.seat)}`);
      if (cell === document.activeElement) continue;
      cell.value = typeof points === "number" ? figures.format(cell.row.minus ? Math.abs(points) : points) : points ?? "";
      cell.classList.toggle("long", cell.value.length * drawn.length > 24);
      cell.setAttribute("aria-invalid", typeof points === "string");
    }
  }

  function drawTotals() {
    const totals = drawn.filter((seat) => partsOf(seat).length).map(totalOf);
    const best = Math[form.dataset.scoring === "lowest" ? "min" : "max"](...totals);
    const decides = form.dataset.shows === "score" && (totals.length < drawn.length || totals.some((total) => total !== best));
    part("pad-totals").replaceChildren(...drawn.map((seat) => {
      const column = copy("pad-total");
      const [name, total, leading] = column.children;
      const scored = partsOf(seat).length > 0;
      name.textContent = name.title = nameOf(seat);
      total.textContent = scored ? figures.format(totalOf(seat)) : "–";
      total.classList.toggle("long", total.textContent.length * drawn.length > 24);
      leading.hidden = !column.classList.toggle("leading", decides && scored && totalOf(seat) === best);
      return column;
    }));
  }

  // What stands in the way of saving: the cell or the score at fault, and why. A cell may be half typed until then.
  function problem(saving) {
    const bad = cells().find((cell) => (saving || cell !== document.activeElement) && typeof partOf(cell.seat, cell.row.label) === "string");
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
    if (anew || used.game !== game) rows = owners = [];
    game = used.game;
    if (anew) made = form.pad_changed.checked ? typedPad() : null;
    // It goes along to another game, unless that has a pad of its own.
    form.pad_changed.checked = Boolean(made) && (made.game === game || !(used.pad || used.rounds));
    const { pad: text = "", rounds = false } = form.pad_changed.checked ? made : used;
    if (form.pad.value !== text) form.pad.value = text;
    form.pad_rounds.checked = rounds;
    rows = findRows();
    pad.hidden = !rows.length && !form.pad_changed.checked;
    part("make-pad").hidden = !pad.hidden;
    if (anew) pad.open = isFilled() || form.pad_changed.checked;
    part("pad-grid").hidden = !rows.length || !seats().length;
    part("pad-empty").hidden = seats().length > 0;
    drawGrid();
  });

  // These run before the form's own listeners, which redraw it and keep the draft.
  part("pad-rows").addEventListener("input", ({ target: { seat, row, value } }) => {
    const typed = read(value);
    const points = row.minus && typeof typed === "number" ? -Math.abs(typed) : typed;
    const all = rows.map(({ label }) => [label, label !== row.label ? partOf(seat, label) : value.trim() ? points : undefined]);
    setParts(seat, all.filter(([, own]) => own !== undefined));
  });

  // A line that is retyped, or given a minus, takes this session's points with it.
  part("pad-setup").addEventListener("beforeinput", () => {
    if (!owners.length) owners = padLines();
  });
  part("pad-setup").addEventListener("input", () => {
    made = typedPad();
    rows = [];
    const lines = padLines();
    const retyped = lines.filter((row, n) => row && JSON.stringify(row) !== JSON.stringify(owners[n]));
    if (lines.length !== owners.length || retyped.length > 1) return void (owners = lines);
    const [row] = retyped;
    if (!row || lines.some((other) => other && other !== row && key(other.label) === key(row.label))) return;
    const [was] = owners.splice(lines.indexOf(row), 1, row);
    if (was && !lines.some((other) => other && other !== row && key(other.label) === key(was.label))) movePoints(was, row);
  });

  function movePoints(from, to) {
    const signed = (points) => (typeof points === "string" || to.minus === from.minus ? points : Math.abs(points) * (to.minus ? -1 : 1));
    for (const seat of seats()) {
      if (partOf(seat, from.label) === undefined || (key(to.label) !== key(from.label) && partOf(seat, to.label) !== undefined)) continue;
      setParts(seat, partsOf(seat).map(([label, points]) => (key(label) === key(from.label) ? [to.label, signed(points)] : [label, points])));
    }
  }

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

  part("make-pad").addEventListener("click", () => {
    made = typedPad();
    pad.open = part("pad-setup").open = true;
    part("more").open = false;
    logForm.changed();
    form.pad.focus();
  });

  part("seats").addEventListener("focusout", ({ target }) => {
    if (!target.matches(".by-score") || target.value.trim() || !partsOf(target.closest(".seat")).length) return;
    showTotal(target.closest(".seat"));
    logForm.changed();
  });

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
