// The view of one exercise: the reader tries moves, on the board or by typing, and is told.

import { addressOf } from "./address.js";
import { drawBoard } from "./board.js";
import { html, link, redraw } from "./dom.js";
import { MovePicker } from "./picker.js";
import { noteSolved } from "./solved.js";
import { squaresOf, typedMove } from "./steps.js";
import { mover, numbered, SIDES, sanOf } from "./words.js";

export class ExerciseView {
  /** The steps of the solution that the reader has found, or been shown. */
  known = 0;
  /** Those of them that are on the board. */
  played = 0;
  /** The square that a hint has lit. */
  hinted = "";
  /** Once the solution has been shown, playing it does not count. */
  wasShown = false;

  /**
   * @param {Exercise} exercise
   * @param {() => void} onSolved
   */
  constructor(exercise, onSolved) {
    this.onSolved = onSolved;
    this.exercise = exercise;
    this.flipped = mover(exercise.start, 0) === 1;
    this.board = html("div", { class: "board" });
    this.status = html("div", { role: "status" });
    this.entry = document.createElement("input");
    Object.assign(this.entry, {
      placeholder: "Or type it: Nf3",
      autocapitalize: "off",
      spellcheck: false,
    });
    this.entry.setAttribute("aria-label", "Your move");
    const form = html("form", {}, [this.entry]);
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.go(this.known);
      const step = typedMove(this.choices(), this.entry.value);
      if (step) this.attempt(step);
      else if (this.choices().length)
        this.tell("mistake", [`${this.entry.value} names no one legal move.`]);
      this.entry.value = "";
    });
    // While a move is being typed, the arrow keys belong to the text.
    form.addEventListener("keydown", (event) => this.entry.value && event.stopPropagation());
    this.picker = new MovePicker(this);
    const actions = [
      html("button", { click: () => this.hint() }, ["Hint"]),
      html("button", { click: () => this.giveAway() }, ["Solution"]),
      html("button", { click: () => this.restart() }, ["Again"]),
    ];
    const panel = html("section", { class: "card task" }, [
      html("h2", {}, [`${SIDES[mover(exercise.start, 0)]} to move`]),
      this.status,
      form,
      html("div", { class: "controls" }, actions),
      link(addressOf([exercise.game, exercise.ply + 1]), "See it in the game"),
    ]);
    this.element = html("div", { class: "game exercise" }, [this.board, panel]);
    this.restart();
  }

  /** @returns {View["keys"]} */
  keys() {
    return {
      ArrowLeft: () => this.go(this.played - 1),
      ArrowRight: () => this.go(this.played + 1),
    };
  }

  restart() {
    this.known = 0;
    const { start, played } = this.exercise;
    this.tell("", [`The game went ${numbered(start, 0, played)}. Find the one good move.`]);
    this.go(0);
  }

  /** Steps through what is known of the solution.
   * @param {number} played */
  go(played) {
    this.played = Math.min(Math.max(played, 0), this.known);
    [this.picker.from, this.hinted] = ["", ""];
    this.draw();
  }

  /** The legal moves; none at the end, or while looking back. */
  choices() {
    const isOpen = this.played === this.known && this.known < this.exercise.solution.length;
    return isOpen ? this.exercise.choices[this.known / 2] : [];
  }

  hint() {
    this.go(this.known);
    this.hinted = squaresOf(this.exercise.solution[this.known])[0] ?? "";
    if (this.hinted) this.tell("", [`Move the piece on ${this.hinted}.`]);
  }

  giveAway() {
    const next = this.known + 1;
    [this.known, this.wasShown] = [this.exercise.solution.length, true];
    this.tellKnown("good", "The solution is", "");
    this.go(next);
  }

  /** @param {(Node | string)[]} question */
  ask(question) {
    this.tell("", question);
  }

  /** @param {Step} step */
  attempt(step) {
    const { solution } = this.exercise;
    this.picker.from = "";
    if (step !== solution[this.known])
      return this.tell("blunder", [`${sanOf(step)} is not it. Try again.`]);
    this.known = Math.min(this.known + 2, solution.length);
    const isOver = this.known === solution.length;
    this.tellKnown("excellent", "Right:", isOver ? " Solved." : " Go on.");
    this.go(this.known);
    if (!isOver || this.wasShown) return;
    noteSolved(this.exercise);
    this.onSolved();
  }

  /** @type {(tone: string, before: string, after: string) => void} */
  tellKnown(tone, before, after) {
    const { start, solution } = this.exercise;
    const moves = solution
      .slice(0, this.known)
      .flatMap((step, index) => [
        " ",
        html("button", { class: "step", click: () => this.go(index + 1) }, [
          numbered(start, index, step, index === 0),
        ]),
      ]);
    this.tell(tone, [before, ...moves, `.${after}`]);
  }

  /** @type {(tone: string, parts: (Node | string)[]) => void} */
  tell(tone, parts) {
    this.status.className = tone;
    redraw(this.status, parts);
    this.draw();
  }

  draw() {
    const { start, solution } = this.exercise;
    const chosen = this.picker.from ? this.picker.chosen() : [this.hinted];
    const view = { flipped: this.flipped, chosen };
    this.status.querySelectorAll(".step").forEach((button, index) => {
      button.setAttribute("aria-current", String(index + 1 === this.played));
    });
    this.board.replaceChildren(drawBoard(start, solution.slice(0, this.played), view));
  }
}
