// Keeps the app's own files, so that it opens with no network. The build puts `BUILD` above this.
const CACHE = `beacon-air-${BUILD.version}`;
const SHELL = BUILD.files.map((name) => `/${name}`);

self.addEventListener("install", (event) => {
  self.skipWaiting();
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(SHELL)));
});

self.addEventListener("activate", (event) => event.waitUntil(takeOver()));

self.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  if (origin === location.origin && SHELL.includes(pathname)) {
    event.respondWith(fetch(event.request).catch(() => caches.match(pathname, { ignoreVary: true })));
  }
});

// The tag is the backend's address, which a worker cannot read from the page's storage.
self.addEventListener("periodicsync", (event) => event.waitUntil(nudge(event.tag)));

self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(clients.matchAll({ type: "window" }).then(([open]) => open?.focus() ?? clients.openWindow("/")));
});

async function takeOver() {
  const old = (await caches.keys()).filter((name) => name !== CACHE);
  await Promise.all(old.map((name) => caches.delete(name)));
  await clients.claim();
}

async function nudge(backend) {
  const report = await (await fetch(`${backend}/api/nudge`, { method: "POST" })).json();
  if (report.notify) {
    await registration.showNotification(report.city, { body: report.meme, tag: "air", icon: "/icon-192.png" });
  }
}
