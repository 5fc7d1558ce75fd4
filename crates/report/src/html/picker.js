// Making a move on the board: a piece is picked up by pressing, and put down by pressing or
// releasing elsewhere.

import { squareAt, squaresOf } from "./board.js";
import { html } from "./dom.js";
import { sanOf } from "./words.js";

/** @typedef {object} Player What a picker works for.
 * @property {HTMLElement} board
 * @property {boolean} flipped
 * @property {() => Step[]} choices The legal moves.
 * @property {(step: Step) => void} attempt
 * @property {(question: (Node | string)[]) => void} ask
 * @property {() => void} draw */

export class MovePicker {
  /** The square of the piece that is picked up. */
  from = "";

  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    /** @param {PointerEvent} event */
    const under = (event) => squareAt(player.board, event, player.flipped);
    player.board.addEventListener("pointerdown", (event) => this.touch(under(event)));
    player.board.addEventListener("pointerup", (event) => {
      if (this.from && under(event) !== this.from) this.touch(under(event));
    });
  }

  /** @param {string} square */
  touch(square) {
    const { player } = this;
    const steps = player.choices().filter((it) => squaresOf(it).join("") === this.from + square);
    const canMove = player.choices().some((step) => squaresOf(step)[0] === square);
    this.from = canMove && !steps.length && square !== this.from ? square : "";
    if (steps.length === 1) return player.attempt(steps[0]);
    if (steps.length === 0) return player.draw();
    const promotions = steps.map((step) =>
      html("button", { click: () => player.attempt(step) }, [sanOf(step)]),
    );
    player.ask(["Which piece?", html("div", { class: "controls" }, promotions)]);
  }

  /** The square of the piece that is picked up, and where it can go. */
  chosen() {
    const moves = this.player.choices().map(squaresOf);
    const targets = moves.flatMap(([from, to]) => (from === this.from ? [to] : []));
    return this.from ? [this.from, ...new Set(targets)] : [];
  }
}
