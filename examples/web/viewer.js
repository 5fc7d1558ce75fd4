// Shows a review while it grows, under a toolbar that stops it, goes on with it and saves it.

import { complain, find, messageOf } from "./elements.js";
import { explore } from "./explore.js";
import { html } from "./page/dom.js";

/** @import { Passes } from "./passes.js" */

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
   * @param {Passes} passes
   * @param {string} name Of the file, if there is one.
   */
  constructor(passes, name) {
    this.passes = passes;
    this.name = name;
    find("[name=stop]").onclick = () => this.#stop.abort();
    find("[name=resume]").onclick = () => this.work();
    for (const format of /** @type {const} */ (["html", "pgn"]))
      find(`[data-format=${format}]`).onclick = () => this.#save(format).catch(this.#fail);
  }

  async work() {
    this.#stop = new AbortController();
    this.#setState("working", "Starting…");
    try {
      await this.passes.run({
        signal: this.#stop.signal,
        onRead: (total, problems) => {
          this.#problems = problems.map((text) => (this.name ? `${this.name}: ${text}` : text));
          complain(this.#problems);
          if (total > 1 && !location.hash) history.replaceState(null, "", "#games");
        },
        onProgress: (done, total) => this.#showProgress(done / Math.max(total, 1)),
        onGame: () => this.#draw(),
      });
    } catch (error) {
      if (!this.#stop.signal.aborted) this.#fail(error);
    }
    await this.#drawn;
    const { total, order } = this.passes;
    const done = this.passes.reports(order.nodes).length;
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
    const count = total > 1 ? `: ${this.passes.reports(nodes).length} of ${total}` : "…";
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
      await explore(this.passes.reports()).catch(this.#fail);
      this.#rested = new Promise((wake) => setTimeout(wake, REST * (performance.now() - started)));
    });
  }

  /** @param {"html" | "pgn"} format */
  async #save(format) {
    const file = new Blob([await this.passes.present(format)], {
      type: "application/octet-stream",
    });
    html("a", { href: URL.createObjectURL(file), download: `review.${format}` }).click();
  }
}
