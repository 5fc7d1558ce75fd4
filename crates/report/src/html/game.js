// The view of one game.

import { drawBoard } from "./board.js";
import { ERRORS, html, moveNumber, mover, suffix, svg } from "./dom.js";
import { createGraph } from "./graph.js";
import { drawPlayer, drawSummary, drawVerdict } from "./panels.js";

export class GameView {
  /** The number of moves played. */
  ply = 0;
  /** An engine's line that is being shown instead of the game.
   * @type {ShownLine | null} */
  line = null;
  flipped = false;

  /**
   * @param {Game} game
   * @param {(ply: number) => void} onMove
   */
  constructor(game, onMove) {
    this.game = game;
    this.onMove = onMove;
    this.graph = createGraph(game, (ply) => this.go(ply));
    this.board = html("div", { class: "board" });
    this.gauge = html("div", { class: "gauge" }, [html("i")]);
    this.strips = [html("div", { class: "strip top" }), html("div", { class: "strip bottom" })];
    this.verdict = html("section", { class: "verdict card", "aria-live": "polite" });
    this.buttons = game.steps.map((_, index) => this.moveButton(index));
    this.moves = html("div", { class: "moves card" }, this.moveCells());
    this.element = html("div", { class: "game" }, [
      html("div", { class: "table" }, [...this.strips, this.gauge, this.board]),
      html("div", { class: "side" }, [this.controls(), this.verdict, this.moves]),
      this.graph.element,
      drawSummary(game, (side, judgement) => this.seek(1, [judgement], side)),
    ]);
    this.board.addEventListener("click", (event) => {
      const box = this.board.getBoundingClientRect();
      this.step(event.clientX < box.left + box.width / 3 ? -1 : 1);
    });
  }

  /** What each key does.
   * @returns {Record<string, (() => void) | undefined>} */
  keys() {
    return {
      ArrowLeft: () => this.step(-1),
      ArrowRight: () => this.step(1),
      Home: () => this.go(0),
      End: () => this.go(Infinity),
      Escape: () => this.go(this.ply),
      n: () => this.seek(1, ERRORS),
      p: () => this.seek(-1, ERRORS),
      f: () => {
        this.flipped = !this.flipped;
        this.draw();
      },
    };
  }

  /** @param {number} ply */
  go(ply) {
    this.ply = Math.min(Math.max(ply, 0), this.game.steps.length);
    this.line = null;
    this.draw();
    this.onMove(this.ply);
  }

  /** @param {number} by */
  step(by) {
    if (!this.line) return this.go(this.ply + by);
    this.line.played = Math.min(this.line.played + by, this.line.steps.length);
    if (this.line.played > 0) this.draw();
    else this.go(this.line.from);
  }

  /** Goes to the next or the previous move with one of these judgements, round the end.
   * @param {number} direction
   * @param {Judgement[]} judgements
   * @param {number} [side] */
  seek(direction, judgements, side) {
    const plies = this.game.verdicts.flatMap(({ judgement }, index) => {
      const isOwn = side === undefined || side === mover(this.game, index);
      return isOwn && judgements.includes(judgement) ? [index + 1] : [];
    });
    if (direction < 0) plies.reverse();
    this.go(plies.find((ply) => (ply - this.ply) * direction > 0) ?? plies[0] ?? this.ply);
    this.board.scrollIntoView({ block: "nearest" });
  }

  controls() {
    const buttons = [
      ["Home", "Start (Home)", "M6 5v14M18 5l-8 7 8 7"],
      ["ArrowLeft", "Back (←)", "M15 5l-8 7 8 7"],
      ["ArrowRight", "Forward (→)", "M9 5l8 7-8 7"],
      ["End", "End (End)", "M18 5v14M6 5l8 7-8 7"],
      ["n", "Next error (n)", "M4 8a4 4 0 1 1 6 3.5c-1.5 1-2 1.5-2 3.5M8 19v.1M17 8l4 4-4 4"],
      ["f", "Flip the board (f)", "M8 19V5L4 9M16 5v14l4-4"],
    ].map(([key, title, d]) =>
      html("button", { title, "aria-label": title, click: () => this.keys()[key]?.() }, [
        svg("svg", { viewBox: "0 0 24 24" }, [svg("path", { d })]),
      ]),
    );
    return html("div", { class: "controls" }, buttons);
  }

  /** @param {number} index */
  moveButton(index) {
    const { judgement } = this.game.verdicts[index];
    return html("button", { class: judgement, click: () => this.go(index + 1) }, [
      html("b", {}, [this.game.steps[index].split(" ")[0] + suffix(judgement)]),
      html("small", {}, [this.game.positions[index + 1].score]),
    ]);
  }

  moveCells() {
    return this.buttons.flatMap((button, index) => {
      const number = html("span", {}, [String(moveNumber(this.game, index))]);
      if (mover(this.game, index) === 0) return [number, button];
      return index === 0 ? [number, html("span"), button] : [button];
    });
  }

  draw() {
    const { game, ply, line, flipped } = this;
    const judgement = line ? undefined : game.verdicts[ply - 1]?.judgement;
    const isError = judgement !== undefined && ERRORS.includes(judgement);
    const suggestion = isError
      ? game.positions[ply - 1].lines[0].steps[0]
      : line?.steps[line.played];
    const steps = game.steps.slice(0, line?.from ?? ply);
    if (line) steps.push(...line.steps.slice(0, line.played));
    const turn = mover(game, steps.length);
    this.board.replaceChildren(
      drawBoard(game.start, steps, { turn, flipped, judgement, suggestion }),
    );
    this.board.classList.toggle("imagined", line !== null);
    this.gauge.classList.toggle("flipped", flipped);
    this.gauge.style.setProperty("--white", `${game.positions[line?.from ?? ply].win}%`);
    this.strips.forEach((strip, row) => {
      strip.replaceChildren(...drawPlayer(game, ply, flipped ? row : 1 - row));
    });
    this.verdict.replaceChildren(
      ...drawVerdict(game, ply, line, (chosen) => {
        this.line = chosen;
        this.draw();
      }),
    );
    this.graph.mark(ply);
    this.markMove();
  }

  /** Scrolls only the list, as the page must stay still under a finger on the controls. */
  markMove() {
    this.moves.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const current = this.buttons[this.ply - 1];
    current?.setAttribute("aria-current", "true");
    this.moves.scrollTop = current ? current.offsetTop - this.moves.clientHeight / 2 : 0;
  }
}
