// uci-module.js for `new Worker(url)`, which takes a classic script: it can have no `import`
// statement. Bundlers that build for production are sent straight to the module.

/** The messages that come before the module listens.
 * @type {string[]} */
const early = [];
/** @param {MessageEvent} event */
function hold(event) {
  event.stopImmediatePropagation();
  early.push(event.data);
}
globalThis.addEventListener?.("message", hold);

import("./uci-module.js").then(
  () => {
    globalThis.removeEventListener?.("message", hold);
    for (const data of early) dispatchEvent(new MessageEvent("message", { data }));
  },
  // Only an error that is thrown reaches the worker's `onerror`.
  (error) =>
    setTimeout(() => {
      throw error;
    }),
);
