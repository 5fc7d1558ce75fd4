// What differs between a browser and Node. No import names Node, so that bundlers see none.

const node = typeof globalThis.process?.getBuiltinModule === "function" ? process : undefined;
const threads = node?.getBuiltinModule("node:worker_threads");

/** Whether this is Node's main thread. */
export const hasConsole = threads?.isMainThread ?? false;

export const countCores = () =>
  node?.getBuiltinModule("node:os").availableParallelism() ?? navigator.hardwareConcurrency;

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

/** Compiles the engine, once for all workers. */
export function compile() {
  const address = new URL("./core_bg.wasm", import.meta.url);
  const files = node?.getBuiltinModule("node:fs/promises");
  const bytes = async () => {
    if (files) return files.readFile(address);
    const response = await fetch(address);
    if (!response.ok) throw new Error(`cannot load ${address}: status ${response.status}`);
    return response.arrayBuffer();
  };
  compiled ??= bytes()
    .then(WebAssembly.compile)
    .catch((error) => {
      compiled = undefined;
      throw error;
    });
  return compiled;
}

/** @typedef {{ event?: string, result?: string, error?: string, isFatal?: boolean }} Reply */
/** @typedef {object} Thread
 * @property {(message: unknown) => void} postMessage
 * @property {() => unknown} terminate
 * @property {() => void} [ref] Makes Node wait for it.
 * @property {() => void} [unref] */

/** @type {(onReply: (reply: Reply) => void) => Thread} */
export const startWorker = (onReply) => {
  /** @param {{ message?: string }} event */
  const fail = ({ message }) =>
    onReply({ error: message ?? "cannot start a worker", isFatal: true });
  if (threads) {
    // The flags of a parent, such as --input-type, may not suit a file.
    const worker = new threads.Worker(new URL("./worker.js", import.meta.url), { execArgv: [] });
    return worker.on("message", onReply).on("error", fail);
  }
  const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  worker.onmessage = ({ data }) => onReply(data);
  worker.onerror = fail;
  return worker;
};

/** In a worker: takes the messages of its parent.
 * @template T
 * @param {(message: T) => void} onMessage */
export function listen(onMessage) {
  if (threads) threads.parentPort?.on("message", onMessage);
  else addEventListener("message", ({ data }) => onMessage(data));
}

/** In a worker: answers its parent.
 * @type {(reply: Reply | string) => void} */
export const answer = (reply) => (threads?.parentPort ?? globalThis).postMessage(reply);

/** The engine calls this.
 * @type {(event: string) => void} */
export const emit = (event) => answer({ event });
