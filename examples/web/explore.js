// The review page's view of a game, in which the reader can play any move and have it judged.

import { Engine, present } from "./kibitzer/index.js";
import { html, redraw } from "./page/dom.js";
import { GameView } from "./page/game.js";
import { drawLineMoves } from "./page/lines.js";
import { MovePicker } from "./page/picker.js";
import { startPage, updatePage } from "./page/router.js";
import { numbered } from "./page/words.js";

/** @import { Report } from "./kibitzer/kibitzer.js" */

/** One lists moves while the other thinks. */
const [rules, thinker] = [new Engine({ hash: 1 }), new Engine({ hash: 1 })];
/** @type {Map<number, string>} */
const startOfGame = new Map();

class ExploringView extends GameView {
  picker = new MovePicker(this);
  /** The reader's own line, and the ply at which it is offered.
   * @type {{ ply: number, line: Line } | undefined} */
  own;
  /** The legal moves on the board, once the engine has told.
   * @type {Step[] | undefined} */
  legal;

  clickBoard() {}

  /** @param {number} ply */
  linesAt(ply) {
    return [...super.linesAt(ply), ...(this.own?.ply === ply ? [this.own.line] : [])];
  }

  /** @type {GameView["show"]} */
  show(place, reveal) {
    [this.legal, this.picker.from] = [undefined, ""];
    this.board.classList.remove("ready");
    super.show(place, reveal);
    this.describe();
    this.consult(place).catch((error) => this.verdict.append(html("p", {}, [error.message])));
  }

  /** The notes of the reader's last move, if it has no verdict yet. */
  unjudged() {
    const { line, played } = this.place;
    const notes = line?.id === "own" ? line.notes?.[played - 1] : undefined;
    return notes?.finding ? undefined : notes;
  }

  /** @param {Place} place */
  async consult(place) {
    const fen = startOfGame.get(this.game.number) ?? "";
    const moves = this.shownSteps().map((step) => step.split(" ")[1]);
    const [request, notes] = [{ moves, chess960: this.game.isChess960 }, this.unjudged()];
    const { choices } = await rules.explore(fen, request);
    if (this.place !== place) return;
    this.legal = choices;
    this.board.classList.add("ready");
    if (!notes) return;
    notes.finding = await thinker.exploreLastMove(fen, request);
    if (this.place !== place) return;
    // Unlike our own, this leaves a piece in the reader's hand.
    super.show(place, false);
    this.describe();
    this.draw();
  }

  describe() {
    const { ply, line, played } = this.place.line?.home ?? this.place;
    if (line?.id !== "own") {
      this.verdict.append(
        html("p", { class: "invitation" }, ["Move a piece to try an idea of your own."]),
      );
      return;
    }
    if (this.unjudged()) {
      const move = numbered(this.game.start, line.from + played - 1, line.steps[played - 1]);
      redraw(this.verdict, [html("h2", {}, [move]), html("p", { class: "why" }, ["Thinking…"])]);
    }
    const moves = drawLineMoves(this.game, ply, line, this.choose);
    moves[played - 1]?.setAttribute("aria-current", "true");
    this.verdict.append(
      html("p", { class: "line tried" }, [html("small", {}, [line.label]), ...moves]),
    );
  }

  choices() {
    return this.legal ?? [];
  }

  /** @param {Step} step */
  attempt(step) {
    const { ply, line, played } = this.place;
    if (!line && step === this.game.steps[ply]) return this.go(ply + 1);
    const steps = [...(line?.steps.slice(0, played) ?? []), step];
    const notes = steps.map((_, index) => (index < played && line?.notes?.[index]) || {});
    const from = line?.from ?? ply;
    this.own = { ply, line: { id: "own", label: "Your line", from, steps, shared: 0, notes } };
    this.go(ply, "own", steps.length);
  }

  /** @param {(Node | string)[]} question */
  ask(question) {
    redraw(this.verdict, question);
    this.draw();
  }

  draw() {
    this.drawTable(this.picker.chosen());
  }
}

/** Fetches and compiles the engine, ahead of its first use. */
export const loadEngine = () => rules.clear();

/** Shows these games, or takes them in place of those that are shown.
 * @param {Report[]} games */
export async function explore(games) {
  const page = new DOMParser().parseFromString(await present(games, "html"), "text/html");
  const isFirst = startOfGame.size === 0;
  for (const { game, positions } of games) startOfGame.set(game, positions[0].fen);
  if (!isFirst) return updatePage(page);
  document.body.append(...page.querySelectorAll(".artwork"));
  startPage(page, ExploringView);
}
