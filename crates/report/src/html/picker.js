// Making a move on the board: a piece is picked up by pressing, and put down by pressing or
// releasing elsewhere.

import { squareAt } from "./board.js";
import { html } from "./dom.js";
import { squaresOf, targetsOf } from "./steps.js";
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
    // Pressing the piece that is picked up may start a drag, so only the release puts it back.
    let wasHeld = false;
    player.board.addEventListener("pointerdown", (event) => {
      wasHeld = under(event) === this.from;
      if (!wasHeld) this.touch(under(event));
    });
    player.board.addEventListener("pointerup", (event) => {
      if (this.from && (wasHeld || under(event) !== this.from)) this.touch(under(event));
    });
    // A finger on a piece that can move drags it. Anywhere else it scrolls the page.
    player.board.addEventListener("touchstart", (event) => this.from && event.preventDefault(), {
      passive: false,
    });
  }

  /** The moves of the piece that is picked up. */
  moves() {
    return this.player.choices().filter((step) => squaresOf(step)[0] === this.from);
  }

  /** @param {string} square */
  touch(square) {
    const { player } = this;
    // In Chess960 a king may reach one square both by a step and by castling.
    const plain = this.moves().filter((step) => squaresOf(step)[1] === square);
    const steps = plain.length
      ? plain
      : this.moves().filter((it) => targetsOf(it).includes(square));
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
    return this.from ? [this.from, ...new Set(this.moves().flatMap(targetsOf))] : [];
  }
}
