// A review in two passes: a first look at every game, and then the effort that was asked for.

import { present, review } from "./kibitzer/index.js";

/** @import { Format, Report, ReviewOptions } from "./kibitzer/kibitzer.js" */

/** What the reader asks for.
 * @typedef {object} Order
 * @property {string | Uint8Array} source
 * @property {string} file Its name, if the games come from one.
 * @property {string} player Whose games they are, if that is known.
 * @property {string} [language]
 * @property {boolean} [variations]
 * @property {number} nodes */

/** The best review of a game so far, and the nodes that it had for each position.
 * @typedef {{ nodes: number, report: Report }} Reviewed */

/** So few that a game takes well under a second. */
const FIRST_NODES = 2_500;

export class Passes {
  /** The number of games, once they are read. */
  total = 0;
  /** The nodes of the pass that is under way. */
  nodes = FIRST_NODES;

  /**
   * @param {Order} order
   * @param {Reviewed[]} games Those that are done already.
   */
  constructor(order, games) {
    this.order = order;
    this.games = new Map(games.map((it) => [it.report.game, it]));
  }

  /** The games that have had so many nodes, in their order. */
  reports(nodes = 0) {
    const enough = [...this.games.values()].filter((it) => it.nodes >= nodes);
    return enough.map((it) => it.report).sort((a, b) => a.game - b.game);
  }

  /** How many games have had so many nodes.
   * @param {number} nodes */
  count(nodes) {
    return [...this.games.values()].filter((it) => it.nodes >= nodes).length;
  }

  /** Does what is left to do.
   * @param {Omit<ReviewOptions, "onGame"> & { onGame: (game: Reviewed) => void }} watcher */
  async run(watcher) {
    for (const nodes of [FIRST_NODES, this.order.nodes]) {
      this.nodes = nodes;
      await this.#review(nodes, {
        ...watcher,
        onRead: (total, problems) => {
          this.total = total;
          watcher.onRead?.(total, problems);
        },
        onGame: (report) => {
          this.games.set(report.game, { nodes, report });
          watcher.onGame({ nodes, report });
        },
      });
      if (this.total === 0) return;
    }
  }

  /** A file of the games so far. Once all are there, PGN also gets what could not be read.
   * @param {Format} format */
  async present(format) {
    if (this.games.size < this.total) return present(this.reports(), format);
    return (await this.#review(FIRST_NODES, {})).present(format);
  }

  /**
   * @param {number} nodes
   * @param {ReviewOptions} options
   */
  #review(nodes, options) {
    const { source, language, variations } = this.order;
    return review(source, {
      ...options,
      nodes,
      language,
      variations,
      finished: this.reports(nodes),
    });
  }
}
