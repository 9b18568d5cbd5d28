// Keeps a copy of the logging form, so that it opens without a connection. Nothing else is ever served from here.
const HOME = "{% url 'home' %}";
const LOG = "{% url 'new_session' %}";
const STATIC = "{% get_static_prefix %}";
const FORM = `${LOG}?offline`;
const PATIENCE = 5000;

self.addEventListener("install", () => self.skipWaiting());
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));

// Each page of a logged-in member sends its stamp: whose it is, its language, the club's latest change, the day.
self.addEventListener("message", (event) => event.waitUntil(keepForm(event.data).catch(() => {})));

async function keepForm(stamp) {
  const cache = await caches.open("offline");
  if ((await cache.match(FORM))?.headers.get("Stamp") === stamp) return;
  const response = await fetch(FORM, { redirect: "error" });
  if (!response.ok) return;
  const html = await response.text();
  const files = new Set(html.match(new RegExp(`${STATIC}[^"#]+`, "g")));
  for (const file of files) if (!(await cache.match(file, { ignoreVary: true }))) await cache.add(file);
  const headers = ["Content-Type", "Content-Security-Policy"].map((name) => [name, response.headers.get(name)]);
  await cache.put(FORM, new Response(html, { headers: [...headers, ["Stamp", stamp]] }));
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
  // The form is as good from here. Home is worth waiting for, and gives way to the form only if it cannot be had.
  const late = new Promise((resolve) => pathname === LOG && setTimeout(resolve, PATIENCE));
  const response = await Promise.race([live.catch(() => null), late]);
  if (response && response.status < 502) return response;
  return pathname === HOME ? Response.redirect(LOG) : kept;
}
