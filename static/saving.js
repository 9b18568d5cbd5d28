// The logging form's drafts and saving: whatever happens to the page or the connection, nothing typed is lost.
(() => {
  const { form } = logForm;
  const editing = Boolean(form.version);
  const button = document.getElementById("save");
  const address = location.pathname + location.search;
  const draftKey = `draft:${document.body.dataset.member}:${address}`;
  const newToken = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
  const keepDraft = () => localStorage.setItem(draftKey, JSON.stringify(logForm.values()));
  const dropDraft = () => localStorage.removeItem(draftKey);

  // Lets the server draw its question or its errors, at this same address so that the draft stays this form's.
  function askTheServer(extra = {}) {
    keepDraft();
    for (const [name, value] of Object.entries(extra)) form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
    form.csrfmiddlewaretoken.value = outbox.csrf();
    form.action = address;
    form.submit();
  }

  form.addEventListener("input", keepDraft);
  form.addEventListener("click", ({ target }) => target.closest("[data-discard]") && dropDraft());

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (button.disabled) return;
    button.disabled = true;
    if (!editing) form.now.value ||= new Date().toISOString();
    const extra = event.submitter?.name ? { [event.submitter.name]: event.submitter.value } : {};
    const item = { values: { ...logForm.values(), ...extra }, summary: logForm.summary(), state: "waiting" };
    if (!editing) {
      outbox.put(item);
      dropDraft();
    }
    Object.assign(item, await outbox.post(location.pathname, item.values));
    if (!editing && ["saved", "question"].includes(item.state)) outbox.drop(item.values.token);
    if (item.state === "saved") {
      dropDraft();
      location.assign(item.url);
    } else if (item.state === "question" || (editing && item.state === "login")) {
      askTheServer(extra);
    } else {
      button.disabled = false;
      if (editing) return void (document.getElementById("trouble").hidden = false);
      outbox.put(item);
      outbox.draw();
      for (const notice of form.querySelectorAll(".notice")) notice.hidden = true;
      logForm.show({ token: newToken() });
      dropDraft();
      scrollTo(0, 0);
    }
  });

  // Back must not bring up a form whose token is used.
  addEventListener("pageshow", (event) => event.persisted && location.reload());

  const waiting = outbox.get(new URLSearchParams(location.search).get("waiting"));
  const draft = JSON.parse(localStorage.getItem(draftKey));
  if ("answered" in form.dataset) {
    keepDraft();
  } else if (waiting) {
    logForm.show(waiting.values);
    keepDraft();
    outbox.drop(waiting.values.token);
    if (waiting.state === "question") askTheServer();
  } else if (draft) {
    logForm.show(draft);
    document.getElementById("restored").hidden = false;
  } else if (!editing) {
    form.token.value = newToken(); // This page may be the phone's kept copy.
  }
})();
