// What the tests are given: see .ci/packages.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";

export function given(name) {
  assert.ok(process.env[name], `${name} is not set`);
  return process.env[name];
}

export const START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
export const NODES = Number(process.env.KIBITZER_REVIEW_NODES ?? 500);

/** The output of the native program. */
export const native = (args, input) =>
  execFileSync(given("KIBITZER_PROGRAM"), args, { input, encoding: "utf8", maxBuffer: 1 << 30 });

export const signature = () => Number(native(["bench"]).match(/(\d+) nodes/)[1]);

export const twentyGames = () =>
  readFileSync(`${given("KIBITZER_SHARED")}/data/games/lichess-2025-05.pgn`, "utf8")
    .split(/^(?=\[Event )/m, 20)
    .join("");

export const analysed = (pgn, format, nodes = NODES) =>
  native(["analyse", "-", "--nodes", String(nodes), "--format", format], pgn);
