// The view of one exercise: the reader tries moves, on the board or by typing, and is told.

import { addressOf } from "./address.js";
import { drawBoard, squaresOf } from "./board.js";
import { html, link, redraw } from "./dom.js";
import { MovePicker } from "./picker.js";
import { mover, numbered, SIDES, sanOf } from "./words.js";

/** A move without the signs that people leave out.
 * @param {string} text */
const bareMove = (text) => text.replace(/[\sx+#=!?-]/g, "").replaceAll("0", "O");

/** The one legal move that a text means. Case counts only where it must, as in `bxc3` and `Bxc3`.
 * @type {(choices: Step[], text: string) => Step | undefined} */
const typedMove = (choices, text) => {
  /** @param {(text: string) => string} form */
  const named = (form) =>
    choices.filter((step) => step.split(" ", 2).some((name) => form(name) === form(text)));
  return [named(bareMove), named((it) => bareMove(it).toLowerCase())].find(
    (it) => it.length === 1,
  )?.[0];
};

export class ExerciseView {
  /** The steps of the solution that are on the board. */
  played = 0;

  /** @param {Exercise} exercise */
  constructor(exercise) {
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
      const step = typedMove(this.choices(), this.entry.value);
      if (step) this.attempt(step);
      else if (this.choices().length)
        this.tell("mistake", [`${this.entry.value} names no one legal move.`]);
      this.entry.value = "";
    });
    this.picker = new MovePicker(this);
    const actions = [
      html("button", { click: () => this.hint() }, ["Hint"]),
      html("button", { click: () => this.advance(Infinity, "good", "The solution is") }, [
        "Solution",
      ]),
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

  restart() {
    [this.played, this.picker.from] = [0, ""];
    const { start, played } = this.exercise;
    this.tell("", [`The game went ${numbered(start, 0, played)}. Find the one good move.`]);
  }

  /** The legal moves; none at the end. */
  choices() {
    return this.played < this.exercise.solution.length
      ? this.exercise.choices[this.played / 2]
      : [];
  }

  hint() {
    this.picker.from = squaresOf(this.exercise.solution[this.played])[0] ?? "";
    if (this.picker.from) this.tell("", [`Move the piece on ${this.picker.from}.`]);
  }

  /** @param {(Node | string)[]} question */
  ask(question) {
    this.tell("", question);
  }

  /** @param {Step} step */
  attempt(step) {
    this.picker.from = "";
    if (step === this.exercise.solution[this.played]) this.advance(2, "excellent", "Right:");
    else this.tell("blunder", [`${sanOf(step)} is not it. Try again.`]);
  }

  /** @type {(by: number, tone: string, words: string) => void} */
  advance(by, tone, words) {
    const { start, solution } = this.exercise;
    [this.played, this.picker.from] = [Math.min(this.played + by, solution.length), ""];
    const moves = solution
      .slice(0, this.played)
      .map((step, index) => numbered(start, index, step, index === 0));
    const end = this.played < solution.length ? " Go on." : tone === "excellent" ? " Solved." : "";
    this.tell(tone, [`${words} ${moves.join(" ")}.${end}`]);
  }

  /** @type {(tone: string, parts: (Node | string)[]) => void} */
  tell(tone, parts) {
    this.status.className = tone;
    redraw(this.status, parts);
    this.draw();
  }

  draw() {
    const { start, solution } = this.exercise;
    const view = { flipped: this.flipped, chosen: this.picker.chosen() };
    this.board.replaceChildren(drawBoard(start, solution.slice(0, this.played), view));
  }
}
