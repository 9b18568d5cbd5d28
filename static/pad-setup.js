// Which pad the logging form has: the chosen game's, or one that the member makes or changes here.
const padSetup = (() => {
  const { form, part, seats } = logForm;
  const { key, partsOf, pointsOf, setParts } = seatParts;
  let game = null;
  let made = null; // The member's, and for which game.
  let owners = []; // For each line of its text, the category that it last named.

  const isRound = (label) => /^[1-9]\d*$/.test(label) && Number(label) <= part("pad").dataset.most;
  const typedPad = () => ({ game, pad: form.pad.value, rounds: form.pad_rounds.checked });

  // For each line of the text, its label and whether it subtracts, or null if it has none.
  function lines() {
    const parsed = form.pad.value.split("\n").map((line) => line.trim().replace(/\s+/g, " ").match(/^([-−–+]?) ?(.*)/));
    return parsed.map(([, sign, label]) => (label && !isRound(label) ? { label, minus: !["", "+"].includes(sign) } : null));
  }

  function movePoints(from, to) {
    const signed = (points) => (typeof points === "string" || to.minus === from.minus ? points : Math.abs(points) * (to.minus ? -1 : 1));
    for (const seat of seats()) {
      const own = pointsOf(seat);
      if (!own.has(key(from.label)) || (key(to.label) !== key(from.label) && own.has(key(to.label)))) continue;
      setParts(seat, partsOf(seat).map(([label, points]) => (key(label) === key(from.label) ? [to.label, signed(points)] : [label, points])));
    }
  }

  logForm.onDraw((used, anew) => {
    if (anew || used.game !== game) owners = [];
    game = used.game;
    if (anew) made = form.pad_changed.checked ? typedPad() : null;
    // It goes along to another game, unless that has a pad of its own.
    form.pad_changed.checked = Boolean(made) && (made.game === game || !(used.pad || used.rounds));
    const { pad = "", rounds = false } = form.pad_changed.checked ? made : used;
    if (form.pad.value !== pad) form.pad.value = pad;
    form.pad_rounds.checked = rounds;
  });

  // A line that is retyped, or given a minus, takes this session's points with it.
  part("pad-setup").addEventListener("beforeinput", () => {
    if (!owners.length) owners = lines();
  });
  part("pad-setup").addEventListener("input", () => {
    made = typedPad();
    const now = lines();
    const retyped = now.filter((row, n) => row && JSON.stringify(row) !== JSON.stringify(owners[n]));
    if (now.length !== owners.length || retyped.length > 1) return void (owners = now);
    const [row] = retyped;
    const isElsewhere = ({ label }) => now.some((other) => other && other !== row && key(other.label) === key(label));
    if (!row || isElsewhere(row)) return;
    const [was] = owners.splice(now.indexOf(row), 1, row);
    if (was && !isElsewhere(was)) movePoints(was, row);
  });

  part("make-pad").addEventListener("click", () => {
    made = typedPad();
    part("pad").open = part("pad-setup").open = true;
    part("more").open = false;
    logForm.changed();
    form.pad.focus();
  });

  return { isRound, categories: () => lines().filter(Boolean) };
})();
