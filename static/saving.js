// The logging form's drafts and saving: whatever happens to the page or the connection, nothing typed is lost.
// Until Save is pressed, the input is a draft of this address. From then on it is in the outbox, until it is answered.
(() => {
  const { form } = logForm;
  const editing = Boolean(form.opened);
  const READING_TIME = 700; // So that the second half of a double tap does not accept a warning.
  const [button, warning, empty, unsent] = ["save", "warning", "empty", "unsent"].map((id) => document.getElementById(id));
  const draftKey = () => `draft:${document.body.dataset.member}:${location.pathname}${location.search}`;
  const newToken = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
  let answer = {}; // The name and value of the button that was pressed, if it has any.
  let held = outbox.open(new URLSearchParams(location.search).get("waiting"));

  function keep(event) {
    if (event) {
      warning.hidden = empty.hidden = true;
      form.accepted.value = "";
    }
    // A draft keeps the version from before another editor's change, so that it is never saved without that in view.
    const values = { ...logForm.values(), accepted: "" }; // A warning counts as read only while it is in view.
    const draft = { ...values, ...form.querySelector("[data-opened]")?.dataset };
    // Each tab has its own draft. The copy that outlives the tab is that of whichever was typed in last.
    if (!held) return void (sessionStorage[draftKey()] = localStorage[draftKey()] = JSON.stringify(draft));
    held.edited ||= Boolean(event);
    outbox.put(Object.assign(held, { values, summary: logForm.summary(), state: "question" }));
  }

  function dropDraft() {
    if (localStorage[draftKey()] === sessionStorage[draftKey()]) localStorage.removeItem(draftKey());
    sessionStorage.removeItem(draftKey());
  }

  function discard() {
    dropDraft();
    if (held) outbox.drop(held.id);
  }

  function warn(text, accepted) {
    warning.firstElementChild.textContent = text;
    warning.hidden = false;
    button.scrollIntoView({ block: "center" });
    keep();
    form.accepted.value += ` ${accepted}`;
    setTimeout(() => {
      button.disabled = false;
      button.focus();
    }, READING_TIME);
  }

  // Lets the server draw its question or its errors.
  function askTheServer() {
    keep();
    if (!editing) form.sent.value = outbox.phoneTime();
    for (const [name, value] of Object.entries(answer)) form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
    form.csrfmiddlewaretoken.value = outbox.csrf();
    if (held) form.action = `${location.pathname}?waiting=${held.id}`;
    form.submit();
  }

  // The member is there to answer, so it does not wait in the outbox, where it might be sent beside a fresh attempt.
  function backToADraft() {
    outbox.drop(held.id);
    held = outbox.open(null);
    form.now.value = "";
  }

  function startTheNext() {
    outbox.put(held);
    held = outbox.open(null);
    history.replaceState(null, "", location.pathname);
    for (const notice of form.querySelectorAll(".notice:not([data-kept])")) notice.hidden = true;
    logForm.show({ token: newToken() });
    scrollTo(0, 0);
  }

  form.addEventListener("input", keep);
  form.addEventListener("click", ({ target }) => {
    if (target.closest("[data-discard]")) discard();
    answer = target.matches("button[name]") ? { [target.name]: target.value } : {};
  });

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (button.disabled) return;
    if (logForm.isEmpty()) return void (empty.hidden = false);
    if (scorePad.objects()) return;
    button.disabled = unsent.hidden = true;
    const waited = Boolean(held);
    if (!editing && !form.now.value) for (const [name, value] of Object.entries(outbox.clocks())) form[name].value = value;
    const values = { ...logForm.values(), ...answer };
    if (!editing) {
      const id = held?.id ?? values.token;
      outbox.put({ id, values, summary: logForm.summary(), state: "waiting" });
      held = outbox.open(id);
      dropDraft();
    }
    const { state, ...reply } = await outbox.post(location.pathname, values);
    if (state === "saved") {
      if (held) outbox.markSaved(held, reply.url);
      dropDraft();
      return location.assign(reply.url);
    }
    const forgotten = state !== "question" && !editing && !values.accepted && logForm.isIncomplete();
    if (held && !waited && (state === "question" || forgotten)) backToADraft();
    if (forgotten) return warn(warning.dataset.incomplete, "no_result");
    if (reply.warning) return warn(reply.warning, reply.accepted);
    if (state === "question" || (editing && state === "login")) return askTheServer();
    button.disabled = false;
    if (editing) return void (unsent.hidden = false);
    held.state = state;
    startTheNext();
  });

  // Back must not bring up a form whose token is used.
  addEventListener("pageshow", (event) => event.persisted && location.reload());

  const draft = sessionStorage[draftKey()] ?? localStorage[draftKey()];
  if ("answered" in form.dataset) {
    history.replaceState(null, "", location.href); // A reload then shows what was typed, instead of sending it again.
    keep();
    if (!warning.hidden) button.focus();
  } else if (held) {
    logForm.show(held.values);
    if (held.state === "question" && !held.edited && navigator.onLine) askTheServer();
  } else if (draft) {
    sessionStorage[draftKey()] = draft;
    logForm.show(JSON.parse(draft)); // With its token, so that it counts once if another tab has it too.
    document.getElementById("restored").hidden = false;
  } else if (!editing) {
    form.token.value = newToken(); // This page may be the phone's kept copy, which knows only what its address says.
    const linked = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
    if ("game" in linked && form.querySelector("[data-kept]")) logForm.show({ ...linked, token: newToken() });
  }
})();
