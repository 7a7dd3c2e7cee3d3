// Keeps one whole version of the client's own files, so that it opens with a poor connection.
// It never stores or answers a request to the API, so it holds nothing of any player's.

/* global CLIENT */

const PATIENCE_MS = 3000;
const VERSION_HEADER = "podium-client";

/** @type {any} */
const worker = self;
const shelf = `client-${CLIENT.version}`;
/** Whether the last page came from a server that has another version, whose files it then needs. */
let outdated = false;

/** All or nothing, since files of two versions may not work together. */
async function install() {
  const replies = await Promise.all(
    CLIENT.paths.map(async (path) => {
      const reply = await fetch(path);
      if (!reply.ok || reply.headers.get(VERSION_HEADER) !== CLIENT.version)
        throw new Error(`${path} is not of this version.`);
      // An unread body would hold on to one of the browser's few connections.
      return new Response(await reply.blob(), reply);
    }),
  );
  const cache = await caches.open(shelf);
  await Promise.all(replies.map((reply, index) => cache.put(CLIENT.paths[index], reply)));
  await worker.skipWaiting();
}

async function dropOtherVersions() {
  for (const name of await caches.keys()) if (name !== shelf) await caches.delete(name);
}

/** @param {string} path */
const kept = (path) => caches.match(path, { cacheName: shelf, ignoreVary: true });

/** The server is always asked first, so an upgrade shows on the next load. @param {Request} request */
async function page(request) {
  const asked = fetch(request);
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  const reply = await Promise.race([asked.catch(() => null), late]);
  const answered = reply instanceof Response && reply.status < 500;
  outdated = answered && reply.headers.get(VERSION_HEADER) !== CLIENT.version;
  return answered ? reply : ((await kept("/")) ?? asked);
}

/** @type {(request: Request, path: string) => Promise<Response>} */
const file = async (request, path) => (!outdated && (await kept(path))) || fetch(request);

worker.addEventListener("install", (/** @type {any} */ event) => event.waitUntil(install()));
worker.addEventListener("activate", (/** @type {any} */ event) =>
  event.waitUntil(dropOtherVersions()),
);
worker.addEventListener("fetch", (/** @type {any} */ event) => {
  const { request } = event;
  const { origin, pathname } = new URL(request.url);
  if (request.method !== "GET" || origin !== location.origin || !CLIENT.paths.includes(pathname))
    return;
  event.respondWith(pathname === "/" ? page(request) : file(request, pathname));
});
