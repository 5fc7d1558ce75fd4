// The view of one game.

import { drawBoard } from "./board.js";
import { html, redraw, svg } from "./dom.js";
import { createGraph } from "./graph.js";
import { engineLines, lineNamed, ownLines, placeName, subjectAt } from "./lines.js";
import { drawMoves, revealMove } from "./moves.js";
import { drawBanner, drawHoles, drawPlayer, drawSummary, drawVerdict } from "./panels.js";
import { ERRORS, gradeOf, mover } from "./words.js";

const CONTROLS = [
  ["Home", "Start (Home)", "M6 5v14M18 5l-8 7 8 7"],
  ["ArrowLeft", "Back (←)", "M15 5l-8 7 8 7"],
  ["ArrowRight", "Forward (→)", "M9 5l8 7-8 7"],
  ["End", "End (End)", "M18 5v14M6 5l8 7-8 7"],
  ["n", "Next error (n)", "M4 8a4 4 0 1 1 6 3.5c-1.5 1-2 1.5-2 3.5M8 19v.1M17 8l4 4-4 4"],
  ["f", "Flip the board (f)", "M8 19V5L4 9M16 5v14l4-4"],
];

const KEY_HELP = [
  ["← →", "move"],
  ["Home End", "first, last"],
  ["n p", "next, previous error"],
  ["b", "better line"],
  ["Esc", "leave the line"],
  ["f", "flip"],
];

export class GameView {
  /** @type {Place} */
  place = { ply: 0, played: 0 };

  /**
   * @param {Game} game
   * @param {boolean} flipped
   * @param {(place: Place) => void} onMove
   */
  constructor(game, flipped, onMove) {
    this.game = game;
    this.flipped = flipped;
    this.onMove = onMove;
    /** @param {Place} place */
    const choose = (place) => {
      this.show(place, false);
      this.table.scrollIntoView({ block: "nearest" });
    };
    this.choose = choose;
    this.graph = createGraph(game, (ply) => this.go(ply));
    this.board = html("div", { class: "board" });
    this.gauge = html("div", { class: "gauge" }, [html("i")]);
    this.strips = [html("div", { class: "strip top" }), html("div", { class: "strip bottom" })];
    this.table = html("div", { class: "table" }, [...this.strips, this.gauge, this.board]);
    this.verdict = html("section", { class: "verdict card", "aria-live": "polite" });
    this.moves = html("div", { class: "moves card" }, drawMoves(game, choose));
    this.summary = html("div", { class: "summary" }, this.drawTotals());
    const help = KEY_HELP.map(([keys, deed]) => html("span", {}, [html("kbd", {}, [keys]), deed]));
    this.element = html("div", { class: "game" }, [
      this.table,
      html("div", { class: "side" }, [this.controls(), this.moves, this.verdict]),
      this.graph.element,
      this.summary,
      html("p", { class: "keys" }, help),
    ]);
    this.board.addEventListener("click", (event) => this.clickBoard(event));
  }

  /** Shows another review of the same game, at the same place.
   * @param {Game} game */
  update(game) {
    const [{ ply, line, played }, oldGraph] = [this.place, this.graph.element];
    this.game = game;
    this.graph = createGraph(game, (ply) => this.go(ply));
    oldGraph.replaceWith(this.graph.element);
    redraw(this.moves, drawMoves(game, this.choose));
    redraw(this.summary, this.drawTotals());
    this.go(ply, line?.id, played);
  }

  drawTotals() {
    const { game } = this;
    /** @type {GameView["go"]} */
    const go = (...place) => {
      this.go(...place);
      this.table.scrollIntoView({ block: "nearest" });
    };
    return [
      ...(game.holes ? [drawHoles(game.holes, go)] : []),
      ...drawSummary(game, (side, judgement) => this.seek(1, [judgement], side)),
    ];
  }

  /** @param {MouseEvent} event */
  clickBoard(event) {
    const box = this.board.getBoundingClientRect();
    this.step(event.clientX < box.left + box.width / 3 ? -1 : 1);
  }

  /** The lines at a ply that are not the engine's.
   * @param {number} ply */
  linesAt(ply) {
    return ownLines(this.game, ply);
  }

  /** The steps that are on the board. */
  shownSteps() {
    const { ply, line, played } = this.place;
    return [
      ...this.game.steps.slice(0, line?.from ?? ply),
      ...(line?.steps.slice(0, played) ?? []),
    ];
  }

  /** What each key does.
   * @returns {Record<string, (() => void) | undefined>} */
  keys() {
    return {
      ArrowLeft: () => this.step(-1),
      ArrowRight: () => this.step(1),
      Home: () => this.go(0),
      End: () => this.go(Infinity),
      Escape: () => this.leave(),
      n: () => this.seek(1, ERRORS),
      p: () => this.seek(-1, ERRORS),
      b: () => this.go(this.place.ply, engineLines(subjectAt(this.game, this.place))[0]?.id),
      f: () => {
        this.flipped = !this.flipped;
        this.show(this.place);
      },
    };
  }

  /** Goes to the nearest place that there is.
   * @param {number} wanted
   * @param {string} [id] A line.
   * @param {number} [played] */
  go(wanted, id, played = 0) {
    const ply = Math.min(Math.max(wanted, 0), this.game.steps.length);
    const line = lineNamed(this.game, ply, this.linesAt(ply), id);
    const least = line?.home ? line.shared : 0;
    this.show({ ply, line, played: Math.min(Math.max(played, least), line?.steps.length ?? 0) });
  }

  /** Goes back to where the line was offered. */
  leave() {
    this.show(this.place.line?.home ?? { ply: this.place.ply, played: 0 });
  }

  /** @param {number} by */
  step(by) {
    const { ply, line, played } = this.place;
    this.go(line ? ply : ply + by, line?.id, played + by);
  }

  /** Goes to the next or the previous move with one of these judgements, round the end.
   * @param {number} direction
   * @param {Judgement[]} judgements
   * @param {number} [side] */
  seek(direction, judgements, side) {
    const plies = this.game.verdicts.flatMap(({ judgement }, index) => {
      const isOwn = side === undefined || side === mover(this.game.start, index);
      return isOwn && judgements.includes(judgement) ? [index + 1] : [];
    });
    if (direction < 0) plies.reverse();
    const now = this.place.ply;
    this.go(plies.find((ply) => (ply - now) * direction > 0) ?? plies[0] ?? now);
    this.table.scrollIntoView({ block: "nearest" });
  }

  controls() {
    const buttons = CONTROLS.map(([key, title, d]) =>
      html("button", { title, "aria-label": title, click: () => this.keys()[key]?.() }, [
        svg("svg", { viewBox: "0 0 24 24" }, [svg("path", { d })]),
      ]),
    );
    return html("div", { class: "controls" }, buttons);
  }

  /**
   * @param {Place} place
   * @param {boolean} [reveal] Whether the list of moves may scroll.
   */
  show(place, reveal = true) {
    this.place = place;
    this.drawTable();
    redraw(this.verdict, drawVerdict(this.game, place, this.choose));
    this.graph.mark(place.ply);
    for (const it of this.element.querySelectorAll("[aria-current]"))
      it.removeAttribute("aria-current");
    for (const name of [place.ply, placeName(place.line?.home ?? place), placeName(place)]) {
      this.element.querySelector(`[data-focus="${name}"]`)?.setAttribute("aria-current", "true");
    }
    if (reveal) revealMove(this.moves, [...this.moves.querySelectorAll("[aria-current]")].pop());
    this.onMove(place);
  }

  /** @param {string[]} [chosen] Squares to light up. */
  drawTable(chosen) {
    const { game, flipped } = this;
    const { ply, line, played } = this.place;
    const subject = subjectAt(game, this.place);
    const isOnBoard = subject.place.line === line;
    const grade = isOnBoard ? gradeOf(subject) : undefined;
    // After an error the arrow is the reply that punishes it. The better move has its arrow in its line.
    const reply =
      isOnBoard && ERRORS.some((it) => it === grade) ? subject.lines[0]?.steps[0] : undefined;
    const worse = line?.id.endsWith("b") && played === line.shared ? subject.step : reply;
    const arrows = { worse, better: isOnBoard ? undefined : line?.steps[played] };
    this.board.replaceChildren(
      drawBoard(game.start, this.shownSteps(), { flipped, grade, arrows, chosen }),
    );
    this.board.classList.toggle("imagined", line !== undefined);
    this.gauge.classList.toggle("flipped", flipped);
    const wins = line?.notes?.slice(0, played).flatMap((it) => it.finding?.win ?? []);
    this.gauge.style.setProperty("--white", `${wins?.pop() ?? game.wins[line?.from ?? ply]}%`);
    const [top, bottom] = this.strips;
    redraw(top, drawPlayer(game, ply, flipped ? 0 : 1));
    redraw(
      bottom,
      line ? drawBanner(line, () => this.leave()) : drawPlayer(game, ply, flipped ? 1 : 0),
    );
  }
}
