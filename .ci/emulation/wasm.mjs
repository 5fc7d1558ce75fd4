// Cargo's runner for WebAssembly test programs: node wasm.mjs PROGRAM [ARGUMENT...]
import { readFileSync } from "node:fs";
import process from "node:process";
import { WASI } from "node:wasi";

const args = process.argv.slice(2);
const wasi = new WASI({ version: "preview1", args, env: process.env, returnOnExit: true });
const { instance } = await WebAssembly.instantiate(readFileSync(args[0]), {
  wasi_snapshot_preview1: wasi.wasiImport,
});

const { main, _start: start } = instance.exports;
if (start) {
  process.exitCode = wasi.start(instance);
} else {
  // Without WASI the program cannot print. A failed test is a trap, which throws.
  process.exitCode = /** @type {CallableFunction} */ (main)(0, 0);
  console.log(`${args[0]}: exit status ${process.exitCode}`);
}
