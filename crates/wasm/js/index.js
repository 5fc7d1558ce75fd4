// The package's front: kibitzer.d.ts describes it.

import { countCores } from "./host.js";
import { Remote } from "./remote.js";

export { UciEngine } from "./uci-engine.js";

/** @import * as Api from "./kibitzer.js" */

/** JSON would turn NaN into `null`, which means no limit.
 * @param {object} request */
const toRequest = (request) =>
  JSON.stringify(request, (name, value) => {
    if (Number.isNaN(value)) throw new RangeError(`${name} is not a number`);
    return value;
  });

/** @implements {Api.Engine} */
export class Engine {
  #remote;

  /** @param {Api.EngineOptions} [options] */
  constructor(options = {}) {
    this.#remote = new Remote(options);
  }

  /** @type {Api.Engine["search"]} */
  async search(fen, { signal, onProgress, ...rest } = {}) {
    /** @param {string} event */
    const onEvent = (event) => onProgress?.(JSON.parse(event));
    const request = toRequest({ fen, ...rest });
    return JSON.parse(await this.#remote.call("search", [request], { signal, onEvent }));
  }

  /** @type {Api.Engine["judge"]} */
  judge(fen, move, options) {
    return this.#ask("judge", fen, options, String(move));
  }

  /** @type {Api.Engine["threat"]} */
  threat(fen, options) {
    return this.#ask("threat", fen, options);
  }

  /** @type {Api.Engine["evaluate"]} */
  async evaluate(fens) {
    return JSON.parse(await this.#remote.call("evaluate", [JSON.stringify(fens ?? null)]));
  }

  /** @type {Api.Engine["san"]} */
  san(fen, moves, options) {
    return this.#ask("san", fen, { ...options, moves });
  }

  /** @type {Api.Engine["diagram"]} */
  diagram(fen, options) {
    return this.#ask("diagram", fen, options);
  }

  /** @type {Api.Engine["explore"]} */
  explore(fen, options) {
    return this.#ask("explore", fen, options);
  }

  /** @type {Api.Engine["exploreLastMove"]} */
  exploreLastMove(fen, options) {
    return this.#ask("exploreLastMove", fen, options);
  }

  /**
   * @param {string} method
   * @param {string} fen
   * @param {Api.PositionOptions} [options]
   * @param {string[]} more
   */
  async #ask(method, fen, { signal, ...rest } = {}, ...more) {
    const request = toRequest({ fen, ...rest });
    return JSON.parse(await this.#remote.call(method, [request, ...more], { signal }));
  }

  async clear() {
    await this.#remote.call("clear", []);
  }

  /** @type {Api.Engine["bench"]} */
  async bench(depth) {
    return JSON.parse(await this.#remote.call("bench", [depth]));
  }

  close() {
    this.#remote.close();
  }
}

/** @type {typeof Api.review} */
export const review = async (pgn, options = {}) => {
  const { network, workers = countCores(), finished = [], signal, ...rest } = options;
  const { onRead, onGame, onProgress, ...request } = rest;
  if (!Number.isInteger(workers) || workers < 1) throw new RangeError("workers must be at least 1");
  const isText = typeof pgn === "string";
  if (!isText && !(pgn instanceof Uint8Array))
    throw new TypeError("the games must be a string or a Uint8Array");
  if (isText) request.encoding = "utf-8";
  const bytes = isText ? new TextEncoder().encode(pgn) : pgn;
  const remotes = Array.from({ length: workers }, () => new Remote({ network }));
  try {
    /** @type {{ jobs: string[], texts: string[], positions: number, problems: string[] }} */
    const { jobs, texts, positions, problems } = JSON.parse(
      await remotes[0].call("read", [bytes, toRequest(request)], { signal }),
    );
    /** @type {string[]} */
    const lines = [];
    const kept = new Map(finished.map((report) => [report.game, report]));
    let done = 0;
    for (const [index, job] of kept.size ? jobs.entries() : []) {
      const report = kept.get(JSON.parse(job).number);
      const line = JSON.stringify(report);
      if (report && (await remotes[0].call("answers", [job, line], { signal })))
        [lines[index], done] = [line, done + report.positions.length];
    }
    onRead?.(jobs.length, problems);
    onProgress?.(done, positions);
    const onEvent = () => {
      done += 1;
      onProgress?.(done, positions);
    };
    // All the workers draw from one iterator.
    const waiting = jobs.entries();
    /** @param {Remote} remote */
    const work = async (remote) => {
      for (const [index, job] of waiting) {
        if (lines[index]) continue;
        lines[index] = await remote.call("review", [job], { signal, onEvent });
        onGame?.(JSON.parse(lines[index]));
      }
    };
    await Promise.all(remotes.map(work));
    const games = lines.map((line) => JSON.parse(line));
    return { games, problems, present: (format) => presentLines(lines, texts, format) };
  } finally {
    for (const remote of remotes) remote.close();
  }
};

/** @type {typeof Api.present} */
export const present = async (games, format) => {
  const lines = games.map((game) => JSON.stringify(game));
  return presentLines(lines, Array(2 * lines.length).fill(""), format);
};

/** @type {(lines: string[], texts: string[], format: string) => Promise<string>} */
const presentLines = (lines, texts, format) => {
  const remote = new Remote({});
  return remote.call("present", [lines, texts, format]).finally(() => remote.close());
};
