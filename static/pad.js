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
  let wakeLock = null;

  const isRound = (label) => /^\d+$/.test(label);
  const key = (label) => label.toLowerCase();
  const rounded = (number) => Number(number.toFixed(9));
  const nameOf = (seat) => seat.getAttribute("aria-label");
  const cells = () => [...part("pad-rows").querySelectorAll("input")];
  const copy = (id) => part(id).content.firstElementChild.cloneNode(true);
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

  function setParts(seat, parts) {
    input(seat, "parts").value = parts.length ? JSON.stringify(Object.fromEntries(parts)) : "";
    input(seat, "score").value = parts.length ? figures.format(totalOf(seat)).replace(",", ".") : "";
  }

  function categories(text) {
    const lines = text.split("\n").map((line) => line.trim().replace(/\s+/g, " ").match(/^([-−–+]?) ?(.*)/));
    return lines.filter((line) => line[2]).map(([, sign, label]) => ({ label, minus: !["", "+"].includes(sign) }));
  }

  // Rounds, with an empty one after the last; the game's categories; and whatever else this session has points in.
  function findRows() {
    const stored = seats().flatMap(partsOf);
    const last = Math.max(0, ...stored.map(([label]) => (isRound(label) ? Number(label) : 0)));
    const count = Math.min(form.pad_rounds.checked || last ? last + 1 : 0, pad.dataset.most);
    const found = new Map();
    const rounds = Array.from({ length: count }, (_, n) => ({ label: String(n + 1) }));
    const emptied = rows.filter((row) => row.used); // Its row stays while a last cell is being retyped.
    for (const row of [...rounds, ...categories(form.pad.value), ...emptied, ...stored.map(([label]) => ({ label }))]) {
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
    blank.replaceWith(...seats().map((seat) => Object.assign(blank.cloneNode(), { seat, row })));
    return line;
  }

  // A row that is there stays, since the keyboard closes if its cell is replaced.
  function drawRows() {
    const sameSeats = seats().length === drawn.length && seats().every((seat, n) => seat === drawn[n]);
    const box = part("pad-rows");
    const old = new Map(sameSeats ? [...box.children].map((line) => [line.dataset.key, line]) : []);
    const lines = rows.map((row) => old.get(JSON.stringify([row.label, row.minus])) ?? drawRow(row));
    for (const line of [...box.children]) if (!lines.includes(line)) line.remove();
    lines.forEach((line, n) => box.children[n] === line || box.insertBefore(line, box.children[n] ?? null));
    drawn = seats();
    for (const cell of cells()) {
      const points = partOf(cell.seat, cell.row.label);
      cell.setAttribute("aria-label", `${cell.closest(".pad-row").getAttribute("aria-label")}, ${nameOf(cell.seat)}`);
      if (cell === document.activeElement) continue;
      cell.value = typeof points === "number" ? figures.format(cell.row.minus ? Math.abs(points) : points) : points ?? "";
      cell.setAttribute("aria-invalid", typeof points === "string");
    }
  }

  function drawTotals() {
    const totals = seats().filter((seat) => partsOf(seat).length).map(totalOf);
    const best = Math[form.dataset.scoring === "lowest" ? "min" : "max"](...totals);
    const decides = form.dataset.shows === "score" && (totals.length < seats().length || totals.some((total) => total !== best));
    part("pad-totals").replaceChildren(...seats().map((seat) => {
      const column = copy("pad-total");
      const [name, total, leading] = column.children;
      const scored = partsOf(seat).length > 0;
      name.textContent = name.title = nameOf(seat);
      total.textContent = scored ? figures.format(totalOf(seat)) : "–";
      leading.hidden = !column.classList.toggle("leading", decides && scored && totalOf(seat) === best);
      return column;
    }));
  }

  // What stands in the way of saving: the cell or the score at fault, and why.
  function problem() {
    const bad = cells().find((cell) => cell.getAttribute("aria-invalid") === "true");
    if (bad) return { field: bad, text: pad.dataset.bad.replace("…", () => bad.value) };
    const missed = seats().find((seat) => {
      const score = input(seat, "score").value;
      return partsOf(seat).length && score.trim() && read(score) !== totalOf(seat);
    });
    if (!missed) return null;
    // In an edit it is left to the server, which offers to drop the parts.
    return { field: !form.opened && input(missed, "score"), text: pad.dataset.missed.replace("…", () => nameOf(missed)) };
  }

  async function keepAwake() {
    const wanted = () => pad.open && !pad.hidden && document.visibilityState === "visible";
    // The browser lets go of it when the page is hidden, and refuses it on a low battery or without HTTPS.
    const held = await wakeLock;
    if (!wanted()) await held?.release();
    else if (!held || held.released) wakeLock = navigator.wakeLock?.request("screen").catch(() => null);
  }

  logForm.onDraw((used, anew) => {
    if (!anew && used.game !== game && !form.game_new.checked) form.pad_changed.checked = false;
    if (anew || used.game !== game) rows = [];
    game = used.game;
    if (!form.pad_changed.checked) [form.pad.value, form.pad_rounds.checked] = [used.pad ?? "", Boolean(used.rounds)];
    rows = findRows();
    pad.hidden = !rows.length && !form.pad_changed.checked;
    part("make-pad").hidden = !pad.hidden;
    if (anew) pad.open = isFilled() || form.pad_changed.checked;
    part("pad-grid").hidden = !rows.length || !seats().length;
    part("pad-empty").hidden = seats().length > 0;
    part("pad-grid").classList.toggle("crowded", seats().length > 6);
    drawRows();
    drawTotals();
    part("pad-problem").textContent = problem()?.text ?? "";
  });

  // These run before the form's own listeners, which redraw it and keep the draft.
  part("pad-rows").addEventListener("input", ({ target: { seat, row, value } }) => {
    const typed = read(value);
    const points = row.minus && typeof typed === "number" ? -Math.abs(typed) : typed;
    const all = rows.map(({ label }) => [label, label !== row.label ? partOf(seat, label) : value.trim() ? points : undefined]);
    setParts(seat, all.filter(([, own]) => own !== undefined));
  });

  // A line that is reworded, or given a minus, takes this session's points with it.
  let listed = [];
  part("pad-setup").addEventListener("beforeinput", () => (listed = categories(form.pad.value)));
  part("pad-setup").addEventListener("input", ({ target }) => {
    const now = categories(form.pad.value);
    const differing = now.filter((row, n) => JSON.stringify(row) !== JSON.stringify(listed[n]));
    form.pad_changed.checked = true;
    rows = [];
    if (target !== form.pad || now.length !== listed.length || differing.length !== 1) return;
    const [[row], was] = [differing, listed[now.indexOf(differing[0])]];
    if (now.some((other) => other !== row && [row, was].some(({ label }) => key(label) === key(other.label)))) return;
    for (const seat of seats().filter((each) => partOf(each, was.label) !== undefined)) {
      if (key(row.label) !== key(was.label) && partOf(seat, row.label) !== undefined) continue;
      const signed = (points) => (typeof points === "string" || row.minus === was.minus ? points : Math.abs(points) * (row.minus ? -1 : 1));
      setParts(seat, partsOf(seat).map(([label, points]) => (key(label) === key(was.label) ? [row.label, signed(points)] : [label, points])));
    }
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
  part("pad-rows").addEventListener("focusout", () => setTimeout(logForm.changed)); // A sum then shows as its value.

  part("make-pad").addEventListener("click", () => {
    form.pad_changed.checked = pad.open = part("pad-setup").open = true;
    part("more").open = false;
    logForm.changed();
    form.pad.focus();
  });

  pad.addEventListener("toggle", keepAwake);
  document.addEventListener("visibilitychange", keepAwake);

  return {
    // Shows what must be corrected first, if anything.
    objects() {
      drawRows();
      const found = problem();
      part("pad-problem").textContent = found?.text ?? "";
      if (!found?.field) return false;
      pad.open = true;
      found.field.focus();
      return true;
    },
  };
})();
