// Results that wait on the phone until the server has them. Each has its own token, so a resend never counts twice.
const outbox = (() => {
  const { member } = document.body.dataset;
  const PREFIX = `outbox:${member}:`;
  const RETRY = 15000;
  const PATIENCE = 8000;
  const box = document.getElementById("outbox");
  const keys = (prefix, storage = localStorage) => Object.keys(storage).filter((key) => key.startsWith(prefix));
  const same = (one, other) => JSON.stringify(one?.values) === JSON.stringify(other?.values);
  // A tab whose own attempt fails just as another's succeeds may put a saved result back.
  const waits = (item) => item && item.id !== inTheForm && item.state !== "saved" && !same(item, sent.get(item.id));
  const items = () => keys(PREFIX).map((key) => JSON.parse(localStorage.getItem(key)))
    .filter(waits).sort((a, b) => a.values.now.localeCompare(b.values.now));
  const get = (id) => JSON.parse(localStorage.getItem(PREFIX + id));
  const put = (item) => localStorage.setItem(PREFIX + item.id, JSON.stringify(item));
  const drop = (id) => localStorage.removeItem(PREFIX + id);
  const csrf = () => document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? "";
  const sent = new Map();
  let flushing = false;
  let inTheForm = null;

  // The server works out the time of play from these, since this phone's clock may be wrong. Only a page that has just
  // come from the server tells its time.
  const phoneTime = () => new Date().toISOString();
  const clocks = () => ({ now: phoneTime(), ...JSON.parse(localStorage.getItem("clocks")) });
  if (box.dataset.time && performance.getEntriesByType("navigation")[0]?.type !== "back_forward") {
    localStorage.setItem("clocks", JSON.stringify({ contact: box.dataset.time, phone_at_contact: phoneTime() }));
  }

  // The result that this page's form holds is neither listed nor sent from here.
  function open(id) {
    inTheForm = id;
    draw();
    return get(id);
  }

  // The other tabs hear of it from the storage.
  function markSaved(item, url) {
    put({ ...item, state: "saved", url });
    drop(item.id);
  }

  // Resolves to the state that the attempt ends in: saved (with its url), question (perhaps a warning), login or waiting.
  async function post(url, values) {
    const patience = new AbortController();
    setTimeout(() => patience.abort(), PATIENCE);
    try {
      const response = await fetch(url, {
        method: "POST",
        body: new URLSearchParams({ ...values, member, sent: phoneTime() }),
        headers: { Accept: "application/json", "X-CSRFToken": csrf() },
        redirect: "manual",
        signal: patience.signal,
      });
      // Reading the JSON proves that the answer is ours, and not from a Wi-Fi login page.
      if (response.ok) return { state: "saved", url: (await response.json()).url };
      if (response.status === 409) return { state: "question", ...(await response.json()) };
      if (response.type === "opaqueredirect" || response.status === 403) return { state: "login" };
      return { state: [400, 413, 422].includes(response.status) ? "question" : "waiting" };
    } catch {
      return { state: "waiting" };
    }
  }

  function timeOf({ played_at, now, contact, phone_at_contact }) {
    const error = Date.parse(phone_at_contact) - Date.parse(contact) || 0;
    // A typed time is on the club's clock already.
    const [time, timeZone] = played_at ? [`${played_at}Z`, "UTC"] : [Date.parse(now) - error, box.dataset.zone];
    const language = document.documentElement.lang.replace(/^en$/, "en-GB");
    const written = (zone) => new Date(time).toLocaleString(language, { dateStyle: "long", timeStyle: "short", timeZone: zone });
    try {
      return written(timeZone);
    } catch {
      return written(); // An old phone does not know a zone's new name, such as Europe/Kyiv.
    }
  }

  function draw() {
    const waiting = items();
    box.hidden = !waiting.length && !sent.size;
    for (const part of box.querySelectorAll("[data-while-waiting]")) part.hidden = !waiting.length;
    box.querySelector("ul").replaceChildren(...[...sent.values(), ...waiting].map(({ id, values, summary, state, url }) => {
      const row = box.querySelector("template").content.cloneNode(true);
      row.querySelector("b").textContent = summary;
      row.querySelector("time").textContent = timeOf(values);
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
      const { state, url } = await post(box.dataset.form, item.values);
      // A correction that another tab has begun meanwhile stays, and is asked about.
      const untouched = same(get(id), item);
      if (state === "saved") sent.set(id, { ...item, state, url });
      if (untouched && state === "saved") markSaved(item, url);
      else if (untouched) put({ ...item, state });
      draw();
      if (state === "waiting") break;
    }
    flushing = false;
  }

  function forgetDrafts() {
    for (const storage of [localStorage, sessionStorage]) {
      for (const key of keys(`draft:${member}:`, storage)) storage.removeItem(key);
    }
  }

  // What waits stays under this member's key, so that nobody else sees or sends it.
  document.querySelector("form[data-logout]")?.addEventListener("submit", (event) => {
    if (items().length && !confirm(box.dataset.logout)) return event.preventDefault();
    forgetDrafts();
    localStorage.setItem("logout", phoneTime());
  });

  addEventListener("storage", ({ key, newValue }) => {
    if (key === "logout") {
      forgetDrafts();
      document.querySelector("main").remove();
      return setTimeout(() => location.reload(), 1000); // By then the login has ended.
    }
    const item = key?.startsWith(PREFIX) && JSON.parse(newValue);
    if (item?.state === "saved") sent.set(item.id, item);
    draw();
  });

  document.addEventListener("DOMContentLoaded", () => {
    draw();
    flush();
  });
  addEventListener("online", flush);
  setInterval(flush, RETRY);
  return { items, open, put, drop, markSaved, post, csrf, clocks, phoneTime };
})();
