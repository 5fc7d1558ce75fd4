// Answers from the files that offline.js has stored, if the server fails or is slow to answer.

/** @typedef {Event & { request: Request, respondWith(reply: Promise<Response>): void }} FetchEvent */

const PATIENCE_MILLISECONDS = 3000;

/** @param {Request} request */
async function answer(request) {
  const fresh = fetch(request);
  const late = new Promise((wake) => setTimeout(wake, PATIENCE_MILLISECONDS));
  const reply = await Promise.race([fresh.catch(() => {}), late]);
  if (reply && reply.status < 500) return reply;
  return (await caches.match(request.mode === "navigate" ? "./" : request.url)) ?? fresh;
}

// The page of a first visit is served too, without a reload.
addEventListener("activate", () => Reflect.get(self, "clients").claim());
addEventListener("fetch", (event) => {
  const fetching = /** @type {FetchEvent} */ (event);
  if (new URL(fetching.request.url).origin === location.origin)
    fetching.respondWith(answer(fetching.request));
});
