// The logging form's drafts and saving: whatever happens to the page or the connection, nothing typed is lost.
// Until Save is pressed, the input is a draft of this address. From then on it is in the outbox, until it is saved.
(() => {
  const { form } = logForm;
  const editing = Boolean(form.opened);
  const [button, incomplete, empty] = ["save", "incomplete", "empty"].map((id) => document.getElementById(id));
  const draftKey = () => `draft:${document.body.dataset.member}:${location.pathname}${location.search}`;
  const newToken = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
  let held = outbox.open(new URLSearchParams(location.search).get("waiting"));

  function keep(event) {
    if (event) incomplete.hidden = empty.hidden = true;
    // A draft keeps the version from before another editor's change, so that it is never saved without that in view.
    const draft = { ...logForm.values(), ...form.querySelector("[data-opened]")?.dataset };
    // Each tab has its own draft. The copy that outlives the tab is that of whichever was typed in last.
    if (!held) return void (sessionStorage[draftKey()] = localStorage[draftKey()] = JSON.stringify(draft));
    held.edited ||= Boolean(event);
    outbox.put(Object.assign(held, { values: logForm.values(), summary: logForm.summary(), state: "question" }));
  }

  function dropDraft() {
    if (localStorage[draftKey()] === sessionStorage[draftKey()]) localStorage.removeItem(draftKey());
    sessionStorage.removeItem(draftKey());
  }

  function discard() {
    dropDraft();
    if (held) outbox.drop(held.id);
  }

  // Lets the server draw its question or its errors.
  function askTheServer(extra = {}) {
    keep();
    for (const [name, value] of Object.entries(extra)) form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
    form.csrfmiddlewaretoken.value = outbox.csrf();
    if (held) form.action = `${location.pathname}?waiting=${held.id}`;
    form.submit();
  }

  function startTheNext() {
    outbox.put(held);
    held = outbox.open(null);
    history.replaceState(null, "", location.pathname);
    for (const notice of form.querySelectorAll(".notice")) notice.hidden = true;
    logForm.show({ token: newToken() });
    scrollTo(0, 0);
  }

  form.addEventListener("input", keep);
  form.addEventListener("click", ({ target }) => target.closest("[data-discard]") && discard());

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (button.disabled) return;
    if (logForm.isEmpty()) return void (empty.hidden = false);
    if (!editing && !held && incomplete.hidden && logForm.isIncomplete()) return void (incomplete.hidden = false);
    button.disabled = true;
    if (!editing) form.now.value ||= new Date().toISOString();
    const extra = event.submitter?.name ? { [event.submitter.name]: event.submitter.value } : {};
    const values = { ...logForm.values(), ...extra };
    if (!editing) {
      const id = held?.id ?? values.token;
      outbox.put({ id, values, summary: logForm.summary(), state: "waiting" });
      held = outbox.open(id);
      dropDraft();
    }
    const { state, url } = await outbox.post(location.pathname, values);
    if (state === "saved") {
      discard();
      return location.assign(url);
    }
    if (state === "question" || (editing && state === "login")) return askTheServer(extra);
    button.disabled = false;
    if (editing) return void (document.getElementById("trouble").hidden = false);
    held.state = state;
    startTheNext();
  });

  // Back must not bring up a form whose token is used.
  addEventListener("pageshow", (event) => event.persisted && location.reload());

  const draft = sessionStorage[draftKey()] ?? localStorage[draftKey()];
  if ("answered" in form.dataset) {
    history.replaceState(null, "", location.href); // A reload then shows what was typed, instead of sending it again.
    keep();
  } else if (held) {
    logForm.show(held.values);
    if (held.state === "question" && !held.edited && navigator.onLine) askTheServer();
  } else if (draft) {
    sessionStorage[draftKey()] = draft;
    logForm.show({ ...JSON.parse(draft), token: newToken() });
    document.getElementById("restored").hidden = false;
  } else if (!editing) {
    form.token.value = newToken(); // This page may be the phone's kept copy.
  }
})();
