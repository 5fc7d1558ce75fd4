// Stores the site's files, for service-worker.js to answer with when the server cannot be reached.

/** `build` writes the list, under a first line that changes with any of the files. */
export async function storeSite() {
  await navigator.serviceWorker.register("service-worker.js");
  const listing = await fetch("files.txt", { cache: "no-cache" });
  if (!listing.ok) return;
  const [version, ...files] = (await listing.text()).trim().split("\n");
  const prefix = `kibitzer ${new URL(".", location.href).pathname} `;
  const cache = await caches.open(prefix + version);
  if (!(await cache.match("./")))
    await cache.addAll(["./", ...files].map((file) => new Request(file, { cache: "no-cache" })));
  for (const name of await caches.keys())
    if (name.startsWith(prefix) && name !== prefix + version) await caches.delete(name);
}
