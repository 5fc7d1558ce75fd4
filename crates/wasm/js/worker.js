// Runs the engine's methods, one message at a time.

import { Core, initSync } from "./core.js";
import { answer, listen } from "./host.js";

/** @typedef {import("./kibitzer.js").EngineOptions & { module: WebAssembly.Module }} Start */

/** @type {Core | undefined} */
let core;

listen((/** @type {{ start?: Start, method: keyof Core, args: unknown[] }} */ message) => {
  const { start, method, args } = message;
  try {
    if (start) {
      initSync({ module: start.module });
      core = new Core(start.network, start.hash);
    }
    answer({ result: Reflect.apply(Core.prototype[method], core, args) });
  } catch (error) {
    const isFatal = !core || error instanceof WebAssembly.RuntimeError;
    answer({ error: error instanceof Error ? error.message : String(error), isFatal });
  }
});
