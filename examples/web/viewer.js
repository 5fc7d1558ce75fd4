// Shows and keeps a review while it grows, under a toolbar that stops it, goes on with it and saves it.

import { complain, find, messageOf } from "./elements.js";
import { explore } from "./explore.js";
import { addressOf } from "./page/address.js";
import { html } from "./page/dom.js";
import { counted } from "./page/words.js";
import { keep } from "./store.js";

/** @import { Passes, Reviewed } from "./passes.js" */

/** After drawing the page, it rests so many times as long, to leave the processor to the engine. */
const REST = 4;

export class Viewer {
  #stop = new AbortController();
  /** The page's drawings, which take turns. */
  #drawn = Promise.resolve();
  #isStale = false;
  #rested = Promise.resolve();
  /** @type {string[]} */
  #problems = [];

  /**
   * @param {import("./store.js").Entry} entry
   * @param {Passes} passes
   * @param {() => void} onEmpty Called if there turn out to be no games.
   */
  constructor(entry, passes, onEmpty) {
    this.entry = entry;
    this.passes = passes;
    this.onEmpty = onEmpty;
    passes.total = entry.total ?? 0;
    find("[name=stop]").onclick = () => this.#stop.abort();
    find("[name=resume]").onclick = () => this.#work();
    for (const format of /** @type {const} */ (["html", "pgn"]))
      find(`[data-format=${format}]`).onclick = () => this.#save(format).catch(this.#fail);
  }

  /** Shows what there is, and goes on unless the reader has stopped the review. */
  start() {
    if (this.passes.games.size) this.#draw();
    if (this.entry.isStopped) this.#rest();
    else this.#work();
  }

  async #work() {
    this.#stop = new AbortController();
    this.entry.isStopped = false;
    this.#setState("working", "Starting…");
    try {
      await this.passes.run({
        signal: this.#stop.signal,
        onRead: (total, problems) => this.#noteRead(total, problems),
        onProgress: (done, total) => this.#showProgress(done / Math.max(total, 1)),
        onGame: (game) => {
          this.#keep(game);
          this.#draw();
        },
      });
      if (this.passes.total === 0) return this.onEmpty();
    } catch (error) {
      this.entry.isStopped = this.#stop.signal.aborted;
      if (!this.entry.isStopped) this.#fail(error);
    }
    await this.#keep();
    await this.#rest();
  }

  /**
   * @param {number} total
   * @param {string[]} problems
   */
  #noteRead(total, problems) {
    const { file } = this.passes.order;
    this.#problems = problems.map((text) => (file ? `${file}: ${text}` : text));
    complain(this.#problems);
    this.entry.total = total;
    if (total) this.#keep();
  }

  /** @param {Reviewed} [game] */
  async #keep(game) {
    const { entry, passes } = this;
    const { file, player, nodes } = passes.order;
    entry.done = passes.count(nodes);
    if (passes.total > 1) {
      entry.title = [file || player, counted(passes.total, "game")].filter(Boolean).join(": ");
    } else if (game) {
      const { White = "?", Black = "?" } = game.report.tags;
      entry.title = White + Black === "??" ? file || "A game" : `${White} – ${Black}`;
    }
    await keep(entry, game).catch((error) =>
      this.#fail(`This browser cannot keep the review, so save it: ${messageOf(error)}`),
    );
  }

  async #rest() {
    await this.#drawn;
    const { total = 0, done } = this.entry;
    if (total && done === total) this.#setState("done", "");
    else this.#setState("stopped", total > 1 ? `Stopped at ${done} of ${total}` : "Stopped");
  }

  /** @param {unknown} error */
  #fail = (error) => complain([messageOf(error), ...this.#problems]);

  /**
   * @param {"working" | "stopped" | "done"} state
   * @param {string} status
   */
  #setState(state, status) {
    find(".toolbar").dataset.state = state;
    if (find("[role=status]").textContent !== status) find("[role=status]").textContent = status;
  }

  /** @param {number} share */
  #showProgress(share) {
    const { nodes, order, total } = this.passes;
    const pass = nodes < order.nodes ? "First look" : "Sharpening";
    const count = total > 1 ? `: ${this.passes.count(nodes)} of ${total}` : "…";
    find("progress").setAttribute("value", String(share));
    this.#setState("working", pass + count);
  }

  /** Games that arrive while one drawing waits share it. */
  #draw() {
    if (this.#isStale) return;
    this.#isStale = true;
    this.#drawn = this.#drawn.then(async () => {
      await this.#rested;
      this.#isStale = false;
      const started = performance.now();
      if (!location.hash) history.replaceState(null, "", this.#firstAddress());
      await explore(this.passes.reports()).catch(this.#fail);
      this.#rested = new Promise((wake) => setTimeout(wake, REST * (performance.now() - started)));
    });
  }

  /** The index if more games are to come, and from the player's side if there is one. */
  #firstAddress() {
    const { order, total } = this.passes;
    const settings = new URLSearchParams(order.player ? { player: order.player } : {});
    return addressOf(total > 1 ? ["games"] : [], settings);
  }

  /** @param {"html" | "pgn"} format */
  async #save(format) {
    const file = new Blob([await this.passes.present(format)], {
      type: "application/octet-stream",
    });
    html("a", { href: URL.createObjectURL(file), download: `review.${format}` }).click();
  }
}
