// A worker whose methods are called in turn.
//
// Without shared memory, which needs special headers, a busy worker hears nothing. So a call is
// cancelled by ending its worker, and the next call starts another.

import { compile, startWorker } from "./host.js";

/** @typedef {{ signal?: AbortSignal, onEvent?: (event: string) => void }} Watcher */

/** Safari has `AbortSignal.any` only from 17.4, and Firefox from 124.
 * @param {AbortSignal[]} signals */
function anyOf(signals) {
  if (AbortSignal.any) return AbortSignal.any(signals);
  const first = new AbortController();
  for (const signal of signals) {
    if (signal.aborted) first.abort(signal.reason);
    signal.addEventListener("abort", () => first.abort(signal.reason), { signal: first.signal });
  }
  return first.signal;
}

export class Remote {
  /** @type {import("./host.js").Thread | undefined} */
  #worker;
  /** @type {(reply: import("./host.js").Reply) => void} */
  #onReply = () => {};
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();
  #closed = new AbortController();

  /** @param {import("./kibitzer.js").EngineOptions} options */
  constructor({ network, hash }) {
    if (network !== undefined && !(network instanceof Uint8Array))
      throw new TypeError("network must be a Uint8Array");
    this.options = { network, hash };
  }

  /** @type {(method: string, args: unknown[], watcher?: Watcher) => Promise<string>} */
  call = (method, args, { signal, onEvent } = {}) => {
    const ended = anyOf([this.#closed.signal, ...(signal ? [signal] : [])]);
    const result = this.#last.then(async () => {
      const module = await compile();
      ended.throwIfAborted();
      const start = this.#worker ? undefined : { module, ...this.options };
      return this.#run({ start, method, args }, ended, onEvent);
    });
    this.#last = result.catch(() => {});
    // A call that still waits for its turn is cancelled at once too.
    return new Promise((resolve, reject) => {
      const abort = () => reject(ended.reason);
      ended.throwIfAborted();
      ended.addEventListener("abort", abort);
      result.then(resolve, reject).finally(() => ended.removeEventListener("abort", abort));
    });
  };

  close() {
    this.#closed.abort(new Error("the engine is closed"));
    this.#end();
  }

  #start() {
    const worker = startWorker((reply) => worker === this.#worker && this.#onReply(reply));
    return worker;
  }

  #end() {
    this.#worker?.terminate();
    this.#worker = undefined;
  }

  /**
   * @param {object} message
   * @param {AbortSignal} signal
   * @param {Watcher["onEvent"]} onEvent
   */
  async #run(message, signal, onEvent) {
    this.#worker ??= this.#start();
    let abort = () => {};
    try {
      return await new Promise((resolve, reject) => {
        /** @param {unknown} reason */
        const fail = (reason) => {
          this.#end();
          reject(reason);
        };
        abort = () => fail(signal.reason);
        signal.addEventListener("abort", abort);
        this.#onReply = ({ event, result, error, isFatal }) => {
          if (error !== undefined) return (isFatal ? fail : reject)(new Error(error));
          if (event === undefined) return resolve(result);
          try {
            onEvent?.(event);
          } catch (thrown) {
            fail(thrown);
          }
        };
        this.#worker?.ref?.();
        this.#worker?.postMessage(message);
      });
    } finally {
      signal.removeEventListener("abort", abort);
      this.#worker?.unref?.();
    }
  }
}
