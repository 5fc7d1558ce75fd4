// UCI. The worker does the protocol, and this side only what must happen while that is busy:
// `stop`, `isready`, and holding back the answer to `go infinite`.

import { Remote } from "./remote.js";

/** One `go`, from when it is sent until it is answered. */
class Search {
  cancel = new AbortController();
  /** The answer as things stand. */
  bestmove = "";
  isStopped = false;
  release = () => {};

  /** @param {string[]} words */
  constructor(words) {
    const holds = words.includes("infinite") || words.includes("ponder");
    this.isEndless = holds || !words.some((word) => /^\d+$/.test(word));
    /** @type {Promise<void> | undefined} */
    this.released = holds
      ? new Promise((resolve) => Object.assign(this, { release: resolve }))
      : undefined;
  }

  stop() {
    this.isStopped = true;
    this.release();
    if (this.bestmove) this.cancel.abort();
  }

  /** @param {string} line */
  note(line) {
    const best = line.match(/^info .* multipv 1 .* pv (\S+)/)?.[1];
    if (best) this.bestmove = `bestmove ${best}`;
    if (this.isStopped) this.stop();
  }
}

export class UciEngine {
  #remote;
  #onLine;
  /** @type {Set<Search>} */
  #searches = new Set();
  /** The latest position, and value of each option, for the worker that follows a `stop`.
   * @type {Map<string, string>} */
  #state = new Map();
  #isClosed = false;
  #last = Promise.resolve();

  /**
   * @param {(line: string) => void} onLine
   * @param {import("./kibitzer.js").EngineOptions} [options]
   */
  constructor(onLine, options = {}) {
    this.#remote = new Remote(options);
    this.#onLine = onLine;
  }

  /** @param {string} line */
  send(line) {
    if (this.#isClosed) return;
    const words = line.trim().split(/\s+/);
    const [keyword] = words;
    const running = [...this.#searches].filter((search) => !search.isStopped);
    if (["stop", "ponderhit", "quit"].includes(keyword)) {
      for (const search of running) search.stop();
      if (keyword === "quit") this.close();
    } else if (keyword === "isready" && running.length) {
      this.#onLine("readyok");
    } else if (keyword === "go" && !words.includes("perft")) {
      this.#stopEndless();
      const search = new Search(words);
      this.#searches.add(search);
      this.#inTurn(() => this.#search(line, search));
    } else {
      this.#inTurn(async () => {
        let isRefused = false;
        /** @param {string} event */
        const onEvent = (event) => {
          isRefused ||= event.startsWith("info string error");
          this.#onLine(event);
        };
        await this.#call(line, { onEvent });
        if (keyword !== "position" && (keyword !== "setoption" || isRefused)) return;
        const name = keyword === "position" ? keyword : words.join(" ").split(" value ")[0];
        this.#state.delete(name);
        this.#state.set(name, line);
      });
    }
  }

  async close() {
    this.#isClosed = true;
    this.#stopEndless();
    await this.#last;
    this.#remote.close();
  }

  #stopEndless() {
    for (const search of this.#searches) if (search.isEndless) search.stop();
  }

  /** @param {() => Promise<void>} work */
  #inTurn(work) {
    this.#last = this.#last
      .then(work)
      .catch((error) => this.#onLine(`info string error: ${error.message}`));
  }

  /**
   * @param {string} line
   * @param {import("./remote.js").Watcher} [watcher]
   */
  #call(line, watcher) {
    return this.#remote.call("uci", [line, Math.random() * 2 ** 32], watcher);
  }

  /**
   * @param {string} line
   * @param {Search} search
   */
  async #search(line, search) {
    const { signal } = search.cancel;
    let [answer, isWorkerLost] = ["", false];
    /** @param {string} event */
    const onEvent = (event) => {
      if (event.startsWith("bestmove")) answer = event;
      else this.#onLine(event);
      search.note(event);
    };
    await this.#call(line, { signal, onEvent }).catch((error) => {
      isWorkerLost = true;
      if (!signal.aborted) this.#onLine(`info string error: ${error.message}`);
    });
    await search.released;
    this.#searches.delete(search);
    this.#onLine(answer || search.bestmove || "bestmove (none)");
    if (isWorkerLost) for (const line of this.#state.values()) await this.#call(line);
  }
}
