// Keeps a copy of the logging form, so that it opens without a connection. Nothing else is ever served from here.
const HOME = "{% url 'home' %}";
const LOG = "{% url 'new_session' %}";
const STATIC = "{% get_static_prefix %}";
const FORM = `${LOG}?offline`;
const FRESH_FOR = 10 * 60 * 1000;
const PATIENCE = 5000;

self.addEventListener("install", () => self.skipWaiting());
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));

// Each page of a logged-in member sends their id.
self.addEventListener("message", (event) => event.waitUntil(keepForm(event.data).catch(() => {})));

async function keepForm(member) {
  const cache = await caches.open("offline");
  const kept = await cache.match(FORM);
  const fresh = kept && Date.now() - Date.parse(kept.headers.get("Date")) < FRESH_FOR;
  if (fresh && (await kept.text()).includes(`data-member="${member}"`)) return;
  const response = await fetch(FORM, { redirect: "error" });
  if (!response.ok) return;
  const html = await response.text();
  const files = new Set(html.match(new RegExp(`${STATIC}[^"#]+`, "g")));
  await cache.addAll(files);
  const headers = ["Content-Type", "Content-Security-Policy", "Date"].map((name) => [name, response.headers.get(name)]);
  await cache.put(FORM, new Response(html, { headers }));
  for (const { url } of await cache.keys()) {
    const path = url.slice(location.origin.length);
    if (path !== FORM && !files.has(path)) await cache.delete(url);
  }
}

self.addEventListener("fetch", (event) => {
  const { request } = event;
  const { pathname } = new URL(request.url);
  if (request.method !== "GET") return;
  if (pathname.startsWith(STATIC)) {
    event.respondWith(caches.match(request, { ignoreVary: true }).then((kept) => kept ?? fetch(request)));
  } else if (request.mode === "navigate" && [HOME, LOG].includes(pathname)) {
    event.respondWith(openOrFallBack(request, pathname));
  }
});

async function openOrFallBack(request, pathname) {
  const live = fetch(request);
  const kept = await caches.match(FORM);
  if (!kept) return live;
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE));
  const response = await Promise.race([live.catch(() => null), late]);
  if (response && response.status < 502) return response;
  return pathname === HOME ? Response.redirect(LOG) : kept;
}
