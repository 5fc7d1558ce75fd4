// The review page's view of a game, in which the reader can play any move and see the answer.

import { Engine, present } from "./kibitzer/index.js";
import { html, redraw } from "./page/dom.js";
import { GameView } from "./page/game.js";
import { drawLineMoves } from "./page/lines.js";
import { MovePicker } from "./page/picker.js";
import { startPage, updatePage } from "./page/router.js";
import { numbered } from "./page/words.js";

/** @import { Exploration, Report } from "./kibitzer/kibitzer.js" */

const NODES = 200_000;

/** One lists moves while the other thinks. */
const [rules, thinker] = [new Engine({ hash: 1 }), new Engine()];
/** @type {Map<number, string>} */
const startOfGame = new Map();

class ExploringView extends GameView {
  picker = new MovePicker(this);
  /** The reader's own line, and the ply at which it is offered.
   * @type {{ ply: number, line: Line } | undefined} */
  own;
  /** Of the position on the board, once the engine has told.
   * @type {Exploration | undefined} */
  known;

  clickBoard() {}

  /** @param {number} ply */
  linesAt(ply) {
    return [...super.linesAt(ply), ...(this.own?.ply === ply ? [this.own.line] : [])];
  }

  /** @type {GameView["show"]} */
  show(place, reveal) {
    [this.known, this.picker.from] = [undefined, ""];
    super.show(place, reveal);
    this.describe();
    this.consult(place).catch((error) => this.verdict.append(html("p", {}, [error.message])));
  }

  /** @param {Place} place */
  async consult(place) {
    const fen = startOfGame.get(this.game.number) ?? "";
    const moves = this.shownSteps().map((step) => step.split(" ")[1]);
    const request = { moves, chess960: this.game.isChess960 };
    const legal = await rules.explore(fen, request);
    if (this.place !== place) return;
    this.known = legal;
    this.board.classList.add("ready");
    if (place.line?.id !== "own") return;
    const found = await thinker.explore(fen, { ...request, nodes: NODES });
    if (this.place !== place) return;
    this.known = found;
    this.describe();
    this.draw();
  }

  describe() {
    const { ply, line } = this.place;
    this.board.classList.toggle("ready", this.known !== undefined);
    this.element.classList.toggle("own-line", line?.id === "own");
    if (line?.id !== "own") {
      this.verdict.append(
        html("p", { class: "invitation" }, ["Move a piece to try an idea of your own."]),
      );
      return;
    }
    const [score, answer] = [this.known?.score, this.known?.lines[0]?.steps ?? []];
    const first = this.shownSteps().length;
    const buttons = answer.map((step, index) =>
      html("button", { click: () => this.play(answer.slice(0, index + 1)) }, [
        numbered(this.game.start, first + index, step, index === 0),
      ]),
    );
    const label = !score ? "Thinking…" : answer.length ? "The engine answers" : "No move is left.";
    redraw(this.verdict, [
      html("h2", {}, [line.label, html("output", {}, [score ?? ""])]),
      html("p", { class: "line" }, drawLineMoves(this.game, ply, line, this.choose)),
      html("p", { class: "line answer" }, [html("small", {}, [label]), ...buttons]),
    ]);
  }

  /** @param {Step[]} more */
  play(more) {
    const { ply, line, played } = this.place;
    if (!line && more[0] === this.game.steps[ply]) return this.go(ply + 1);
    const steps = [...(line?.steps.slice(0, played) ?? []), ...more];
    const from = line?.from ?? ply;
    this.own = { ply, line: { id: "own", label: "Your line", from, steps, shared: 0 } };
    this.go(ply, "own", steps.length);
  }

  choices() {
    return this.known?.choices ?? [];
  }

  /** @param {Step} step */
  attempt(step) {
    this.play([step]);
  }

  /** @param {(Node | string)[]} question */
  ask(question) {
    redraw(this.verdict, question);
    this.draw();
  }

  draw() {
    this.drawTable({ chosen: this.picker.chosen(), better: this.known?.lines[0]?.steps[0] });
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
