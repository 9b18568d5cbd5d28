// Results that wait on the phone until the server has them. Each has its own token, so a resend never counts twice.
const outbox = (() => {
  const PREFIX = `outbox:${document.body.dataset.member}:`;
  const RETRY = 15000;
  const PATIENCE = 8000;
  const box = document.getElementById("outbox");
  const keys = () => Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  const items = () => keys().map((key) => JSON.parse(localStorage[key]))
    .filter(({ id }) => id !== inTheForm).sort((a, b) => a.values.now.localeCompare(b.values.now));
  const get = (id) => JSON.parse(localStorage.getItem(PREFIX + id));
  const put = (item) => localStorage.setItem(PREFIX + item.id, JSON.stringify(item));
  const drop = (id) => localStorage.removeItem(PREFIX + id);
  const csrf = () => document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? "";
  const sent = [];
  let flushing = false;
  let inTheForm = null;

  // The result that this page's form holds is neither listed nor sent from here.
  function open(id) {
    inTheForm = id;
    draw();
    return get(id);
  }

  // Resolves to the state that the attempt ends in: saved (with its url), question, login or waiting.
  async function post(url, values) {
    try {
      const response = await fetch(url, {
        method: "POST",
        body: new URLSearchParams(values),
        headers: { Accept: "application/json", "X-CSRFToken": csrf() },
        redirect: "manual",
        signal: AbortSignal.timeout(PATIENCE),
      });
      // Reading the JSON proves that the answer is ours, and not from a Wi-Fi login page.
      if (response.ok) return { state: "saved", url: (await response.json()).url };
      if (response.type === "opaqueredirect" || response.status === 403) return { state: "login" };
      return { state: [400, 409, 413, 422].includes(response.status) ? "question" : "waiting" };
    } catch {
      return { state: "waiting" };
    }
  }

  function draw() {
    const waiting = items();
    box.hidden = !waiting.length && !sent.length;
    box.querySelector("h2").hidden = !waiting.length;
    box.querySelector("ul").replaceChildren(...[...sent, ...waiting].map(({ id, values, summary, state, url }) => {
      const row = box.querySelector("template").content.cloneNode(true);
      // A typed time is on the club's clock already.
      const [time, timeZone] = values.played_at ? [`${values.played_at}Z`, "UTC"] : [values.now, box.dataset.zone];
      const language = document.documentElement.lang.replace(/^en$/, "en-GB");
      row.querySelector("b").textContent = summary;
      row.querySelector("time").textContent = new Date(time).toLocaleString(language, { dateStyle: "long", timeStyle: "short", timeZone });
      for (const note of row.querySelectorAll("[data-state]")) note.hidden = note.dataset.state !== state;
      row.querySelector("[data-open]").href = url ?? `${box.dataset.form}?waiting=${id}`;
      const discard = row.querySelector("button");
      discard.hidden = state === "saved";
      discard.addEventListener("click", () => {
        if (confirm(discard.dataset.confirm)) drop(id);
        draw();
      });
      return row;
    }));
  }

  async function flush() {
    if (flushing) return;
    flushing = true;
    for (const { id } of items().filter((item) => item.state !== "question")) {
      const item = get(id); // It may have been discarded meanwhile.
      if (!item) continue;
      Object.assign(item, await post(box.dataset.form, item.values));
      if (item.state === "saved") {
        drop(id);
        sent.push(item);
      } else if (get(id)) put(item);
      draw();
      if (item.state === "waiting") break;
    }
    flushing = false;
  }

  document.addEventListener("DOMContentLoaded", () => {
    draw();
    flush();
  });
  addEventListener("online", flush);
  setInterval(flush, RETRY);
  return { open, put, drop, post, csrf };
})();
