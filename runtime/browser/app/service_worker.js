// Keeps every file of the app, so that it opens with no network. A new version takes over only once it is whole.

const folder = new URL(".", location.href);
const wanted = addresses.map((address) => new URL(address, folder).href);
const openCache = () => caches.open(`tarrean ${folder}`);

async function fetchMissing() {
  const cache = await openCache();
  const kept = new Set((await cache.keys()).map(({ url }) => url));
  await Promise.all(
    wanted.filter((address) => !kept.has(address)).map(async (address) => {
      const response = await fetch(address);
      if (!response.ok) throw new Error(`${address}: ${response.status}`);
      // Some hosts redirect index.html to its folder, and a browser shows no page that is marked as redirected.
      await cache.put(address, new Response(response.body, response));
    }),
  );
}

async function dropOld() {
  const cache = await openCache();
  for (const { url } of await cache.keys()) if (!wanted.includes(url)) await cache.delete(url);
}

/** @param {Request} request */
async function answer(request) {
  const path = request.url.replace(/[?#].*/, "").replace(/\/$/, "/index.html");
  const address = wanted.find((address) => address.startsWith(`${path}?`));
  return (address && (await (await openCache()).match(address))) || fetch(request);
}

addEventListener("install", (event) => event.waitUntil(fetchMissing().then(() => skipWaiting())));
addEventListener("activate", (event) => event.waitUntil(dropOld().then(() => clients.claim())));
addEventListener("fetch", (event) => event.respondWith(answer(event.request)));
