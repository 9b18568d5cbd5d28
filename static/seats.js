// The logging form's choosing of a game and players. It needs no connection: the page holds all the names.
const logForm = (() => {
  const form = document.getElementById("log");
  const part = (id) => document.getElementById(id);
  const roster = JSON.parse(part("roster").textContent);
  const games = new Map([...roster.games, ...roster.archived].map(([name, kind, scoring]) => [name, { kind, scoring }]));
  const details = new Map(Object.entries(JSON.parse(part("game-details").textContent)));
  const archived = new Set(roster.archived.map(([name]) => name)); // Not offered, but a form can open with one.
  const unsent = new Set(); // Names added on this page. They stay on offer, as new ones.
  const unseated = new Map(); // A slip of the thumb on a chip does not cost what was typed for that player.
  const chosenByHand = new WeakSet(); // These outcomes do not follow the rival's: the two may be team-mates.
  const CHIPS = { games: 6, people: 12 };
  const DOUBLE_TAP = { time: 400, distance: 16 };
  const drawings = []; // What other scripts add to each redraw.
  let seatsMade = part("seats").children.length;

  const seats = () => [...part("seats").children];
  const input = (seat, name) => seat.querySelector(`[name$="-${name}"]`);
  const seatOf = (name) => seats().find((seat) => input(seat, "player").value === name);
  const exact = (names, text) => [...names].find((name) => name.toLowerCase() === text.trim().toLowerCase());
  const isSet = (field) => (field.type === "checkbox" ? field.checked : field.options ? field.selectedIndex > 0 : field.value);
  const changed = () => form.dispatchEvent(new Event("input"));

  function chip(label, pressed, action) {
    const button = Object.assign(document.createElement("button"), { type: "button", className: "chip", textContent: label });
    if (pressed !== null) button.setAttribute("aria-pressed", pressed);
    button.addEventListener("click", ({ detail }) => {
      action();
      changed();
      if (!detail && document.activeElement === document.body) part("find").focus(); // The keyboard's chip is redrawn.
    });
    return button;
  }

  // Redraws only if the names differ, so that a chip keeps the keyboard's focus.
  function offer(id, names, typed, isChosen, choose, add) {
    const search = fold(typed);
    const found = [...names].filter((name) => !search || fold(name).includes(search));
    if (search) found.sort((a, b) => fold(b).startsWith(search) - fold(a).startsWith(search));
    const shown = found.slice(0, CHIPS[id]);
    const addable = search && !exact(names, typed);
    const state = JSON.stringify([shown, addable && typed]);
    if (part(id).dataset.state !== state) {
      part(id).dataset.state = state;
      part(id).replaceChildren(...shown.map((name) => chip(name, false, () => choose(name))));
      if (addable) part(id).append(chip(part(id).dataset.add.replace("…", () => typed.trim()), null, () => add(typed.trim())));
    }
    shown.forEach((name, n) => part(id).children[n].setAttribute("aria-pressed", isChosen(name)));
  }

  // A pad that was made here is offered for the next session, though the server has yet to hear of it.
  function rememberPad({ game, pad, pad_rounds, pad_changed }) {
    const name = exact(games.keys(), game) ?? game;
    if (pad_changed) details.set(name, { ...details.get(name), pad, rounds: Boolean(pad_rounds) });
  }

  function chooseGame(name, isNew = false) {
    part("games").hidden = true; // The players move up to the thumb.
    if (part("games").contains(document.activeElement)) part("people").querySelector("button")?.focus({ preventScroll: true });
    form.game.value = name;
    form.game_new.checked = isNew;
    part("new-game").hidden = !isNew;
  }

  function addSeat(values, number = seatsMade) {
    const seat = part("blank-seat").content.firstElementChild.cloneNode(true);
    for (const field of seat.querySelectorAll("[name]")) field.name = field.name.replace("-N-", `-${number}-`);
    for (const [name, value] of Object.entries(values)) input(seat, name)[value === true ? "checked" : "value"] = value;
    seatsMade = Math.max(seatsMade, Number(number) + 1);
    part("seats").append(seat);
  }

  function togglePlayer(name, isNew = unsent.has(name)) {
    const seat = seatOf(name);
    if (seat && !part("find").value) unseated.set(name, part("seats").removeChild(seat));
    else if (!seat && unseated.has(name)) part("seats").append(unseated.get(name));
    else if (!seat) addSeat(isNew ? { player: name, new: true } : { player: name });
    part("find").value = "";
  }

  function drawSeat(seat, first) {
    const name = input(seat, "player");
    const role = input(seat, "role");
    name.readOnly = role.value !== "player" || (name.value !== "" && !name.matches("[aria-invalid], :focus"));
    name.tabIndex = name.readOnly ? -1 : 0;
    name.placeholder = role.selectedOptions[0].text;
    if (role.value !== "player") name.value = "";
    seat.setAttribute("aria-label", name.value || name.placeholder);
    if (input(seat, "new").checked) seat.querySelector(".seat-new").hidden = false;
    for (const field of seat.querySelectorAll("[class^=by-]")) field.classList.toggle("filled", field.value !== "");
    if (first && [...seat.querySelectorAll(".seat-more [name]")].some((field) => field !== role && isSet(field))) {
      seat.querySelector("[data-more]").setAttribute("aria-expanded", seat.classList.toggle("open", true));
    }
  }

  function draw(first = false) {
    const chosen = exact(games.keys(), form.game.value);
    const game = games.get(chosen) ?? { kind: form.game_kind.value, scoring: form.game_scoring.value };
    const scoring = form.scoring.value || game.scoring;
    form.dataset.scoring = scoring;
    form.dataset.kind = form.kind.value || game.kind;
    const byOutcome = scoring === "outcome" || form.dataset.kind !== "competitive";
    form.dataset.shows = byOutcome ? "outcome score" : scoring === "places" ? "place" : "score";
    if (chosen || form.game_new.checked) part("new-game").hidden = Boolean(chosen);
    const typed = chosen || form.game_new.checked ? "" : form.game.value;
    offer("games", [...games.keys()].filter((name) => !archived.has(name)), typed, (name) => name === chosen, chooseGame, (name) => chooseGame(name, true));
    offer("people", new Set([...unsent, ...roster.players]), part("find").value, (name) => Boolean(seatOf(name)), togglePlayer, (name) => togglePlayer(name, true));
    for (const seat of seats()) drawSeat(seat, first);
    for (const drawing of drawings) drawing({ game: chosen ?? form.game.value, ...details.get(chosen ?? form.game.value) }, first);
    if (seats().length && form.game.value) window.htmx.trigger(part("preview"), "preview");
    else part("preview").replaceChildren();
  }

  const resultFields = () => [...form.querySelectorAll("#seats :is(.by-score, .by-place)")].filter((field) => field.offsetParent);

  // A tap can move or redraw the buttons, and the second half of a double tap must not press the one that took its place.
  let lastTap = null;
  form.addEventListener("beforeinput", () => (lastTap = null));
  form.addEventListener("click", (event) => {
    if (!event.detail) return; // By keyboard.
    const { target, timeStamp, clientX, clientY } = event;
    const repeats = lastTap && timeStamp - lastTap.timeStamp < DOUBLE_TAP.time
      && Math.hypot(clientX - lastTap.clientX, clientY - lastTap.clientY) < DOUBLE_TAP.distance;
    if (repeats && target !== lastTap.target) {
      event.preventDefault();
      return event.stopPropagation();
    }
    lastTap = target.matches("button") ? { target, timeStamp, clientX, clientY } : null;
  }, true);

  form.addEventListener("input", ({ target }) => {
    if (target === form.game) {
      form.game_new.checked = false;
      part("new-game").hidden = true;
      part("games").hidden = false;
    }
    for (const error of target.closest(".seat, .field")?.querySelectorAll(".errorlist") ?? []) error.remove();
    if (!target.matches(".seat-name")) target.removeAttribute("aria-invalid");
    if (target.matches(".by-outcome")) chosenByHand.add(target);
    if (target.matches(".by-outcome") && target.value && form.dataset.kind === "competitive" && seats().length === 2) {
      const other = input(seats().find((seat) => !seat.contains(target)), "outcome");
      if (!other.value || !chosenByHand.has(other)) other.value = { win: "loss", draw: "draw", loss: "win" }[target.value];
    }
    if (target.matches(".by-outcome") && form.dataset.kind === "cooperative") {
      for (const seat of seats()) input(seat, "outcome").value = target.value;
    }
    draw();
  });

  // Each change goes under its player's name, where it has room already, so that Save never moves under the thumb.
  part("preview").addEventListener("htmx:afterRequest", ({ detail }) => {
    seats().forEach((seat, position) => {
      const stake = detail.successful && part("preview").querySelector(`[data-seat="${position}"]`);
      seat.querySelector(".stake").replaceChildren(...(stake?.childNodes ?? []));
    });
  });

  form.addEventListener("keydown", (event) => {
    const { target } = event;
    if (event.key !== "Enter" || !target.matches("input")) return;
    event.preventDefault(); // Enter moves on. Only the button saves.
    const chips = target === form.game ? part("games") : target === part("find") ? part("people") : null;
    if (chips) {
      const buttons = [...chips.children];
      const same = buttons.find((button) => exact([button.textContent], target.value));
      if (target.value && !(target === form.game && (exact(games.keys(), target.value) || form.game_new.checked))) (same ?? buttons[0])?.click();
      if (target === form.game) part("find").focus();
    } else if (resultFields().includes(target)) {
      (resultFields()[resultFields().indexOf(target) + 1] ?? part("save")).focus();
    }
  });

  // Phones' number pads have no minus or plus. These keys type them without taking the focus.
  form.addEventListener("mousedown", (event) => event.target.closest(".keys") && event.preventDefault());
  form.addEventListener("focusout", ({ target }) => {
    if (!target.matches(".by-score, .pad-cells input") || !/^[\d.,]+-$/.test(target.value)) return;
    target.value = `-${target.value.slice(0, -1)}`;
    target.dispatchEvent(new Event("input", { bubbles: true }));
  }, true);

  form.addEventListener("click", ({ target }) => {
    const data = target.closest("button")?.dataset ?? {};
    const seat = target.closest(".seat");
    if (data.key) {
      const field = seat ? input(seat, "score") : document.activeElement;
      // A pad's cell is selected whole as it gets the focus. A key adds to its number, and does not replace it.
      field.setRangeText(data.key, seat ? field.selectionStart : field.selectionEnd, field.selectionEnd, "end");
      return field.dispatchEvent(new Event("input", { bubbles: true }));
    } else if (data.role) {
      addSeat({ role: data.role });
      part("seats").lastElementChild.scrollIntoView({ block: "center" });
    } else if (data.use && data.kind === "game") {
      chooseGame(data.use);
    } else if (data.use) {
      const typed = seatOf(data.typed);
      input(typed, "player").value = data.use;
      input(typed, "new").checked = false;
      typed.querySelector(".seat-new").hidden = true;
    } else if ("remove" in data) {
      seat.remove();
    } else {
      if ("more" in data) target.setAttribute("aria-expanded", seat.classList.toggle("open"));
      return;
    }
    changed();
  });

  // A form that opens filled in keeps its choices folded away until they are asked for, so the results are in view.
  for (const [field, chips, filled] of [[form.game, part("games"), form.game.value], [part("find"), part("people"), seatsMade > 1]]) {
    chips.hidden = Boolean(filled);
    field.addEventListener("focus", () => (chips.hidden = false));
  }

  for (const { values } of outbox.items()) rememberPad(values);
  form.classList.add("scripted");
  document.addEventListener("DOMContentLoaded", () => {
    draw(true);
    if ("answered" in form.dataset) form.querySelector("[aria-invalid=true]")?.focus();
    else if (resultFields().every((field) => !field.value)) resultFields()[0]?.focus();
  });

  return {
    form,
    part,
    seats,
    input,
    chip,
    changed,
    // `drawing` gets the chosen game with what it has used, and whether the form has just been filled anew.
    onDraw: (drawing) => drawings.push(drawing),
    values: () => Object.fromEntries([...new FormData(form)].filter(([name]) => name !== "csrfmiddlewaretoken")),
    isEmpty: () => !form.game.value || !seats().length,
    // Whether a result looks forgotten. It is asked only when the server, which decides what is rated, cannot be.
    isIncomplete() {
      if (form.dataset.kind !== "competitive" || form.status.value !== "finished" || form.friendly.checked) return false;
      const [needed] = form.dataset.shows.split(" ");
      const results = seats().map((seat) => input(seat, needed).value);
      if (needed === "outcome") return !results.includes("win") && results.filter((each) => each === "draw").length < 2;
      const side = (seat) => input(seat, "team").value.toLowerCase() || seat;
      const settled = new Set(seats().filter((seat, n) => results[n] || input(seat, "walked_out").checked).map(side));
      return seats().some((seat) => input(seat, "role").value === "player" && !settled.has(side(seat)));
    },
    summary: () => {
      const result = (seat) => [...seat.querySelectorAll(".filled")].map((field) => field.selectedOptions?.[0].text ?? field.value);
      const results = seats().map((seat) => [seat.getAttribute("aria-label"), ...result(seat)].join(" "));
      return `${form.game.value}: ${results.join(", ")}`;
    },
    // Makes the form hold these values and nothing else.
    show(values) {
      if (form.game_new.checked) games.set(form.game.value, { kind: form.game_kind.value, scoring: form.game_scoring.value });
      rememberPad(Object.fromEntries(new FormData(form)));
      for (const seat of seats()) if (input(seat, "new").checked) unsent.add(input(seat, "player").value);
      part("seats").replaceChildren();
      unseated.clear();
      part("games").hidden = part("people").hidden = false;
      for (const name of Object.keys(values)) {
        const number = name.match(/^seats-(\d+)-player$/)?.[1];
        if (number) addSeat({}, number);
      }
      for (const field of form.querySelectorAll("[name]:is(input, select, textarea):not([name=csrfmiddlewaretoken])")) {
        if (field.name === "seen" && !values.seen) continue;
        if (field.type === "checkbox") field.checked = field.name in values;
        else field.value = values[field.name] ?? field.options?.[0].value ?? "";
      }
      part("more").open = [...part("more").querySelectorAll("[name]")].some(isSet);
      draw(true);
    },
  };
})();
