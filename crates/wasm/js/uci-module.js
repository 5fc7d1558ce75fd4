// Speaks UCI: under Node on standard input and output, or by messages as a worker.

import { answer, hasConsole, listen } from "./host.js";
import { UciEngine } from "./uci-engine.js";

if (hasConsole) {
  const engine = new UciEngine((line) => process.stdout.write(`${line}\n`));
  // A reader that leaves is no fault.
  process.stdout.on("error", () => process.exit());
  const input = process.getBuiltinModule("node:readline").createInterface(process.stdin);
  input.on("line", (line) => {
    engine.send(line);
    if (line.trim() === "quit") input.close();
  });
  input.on("close", () => engine.close().then(() => process.stdin.destroy()));
} else {
  const engine = new UciEngine(answer);
  listen((/** @type {string} */ text) => {
    for (const line of text.split("\n")) engine.send(line);
  });
}
