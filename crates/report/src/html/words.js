// The words for judgements, players and moves.

/** @type {Record<Judgement, { glyph: string, one: string, many: string }>} */
export const JUDGEMENTS = {
  excellent: { glyph: "★", one: "the best move", many: "Excellent" },
  good: { glyph: "✓", one: "a good move", many: "Good" },
  inaccuracy: { glyph: "?!", one: "an inaccuracy", many: "Inaccuracies" },
  mistake: { glyph: "?", one: "a mistake", many: "Mistakes" },
  blunder: { glyph: "??", one: "a blunder", many: "Blunders" },
};

/** @type {Record<Grade, { glyph: string, one: string }>} */
export const GRADES = { ...JUDGEMENTS, brilliant: { glyph: "!!", one: "brilliant" } };

/** A sound sacrifice that is also the only move is brilliant.
 * @type {(verdict: Partial<Verdict> | undefined) => Grade | undefined} */
export const gradeOf = ({ judgement, remarks = [] } = {}) =>
  remarks.includes("sacrifice") && remarks.includes("only move") ? "brilliant" : judgement;

/** @type {Judgement[]} */
export const ERRORS = ["inaccuracy", "mistake", "blunder"];

export const SIDES = ["White", "Black"];

/** A tag's value, or nothing if it only stands for "unknown".
 * @type {(game: Row, name: string) => string} */
export const tag = (game, name) => {
  const value = game.tags[name] ?? "";
  return /[^?.\- ]/.test(value) ? value.replace(/(\.\?\?){1,2}$/, "") : "";
};

/** @type {(game: Row, side: number) => string} */
export const playerName = (game, side) => tag(game, SIDES[side]) || SIDES[side];

/** @type {(game: Row) => string} */
export const resultText = (game) => game.result.replaceAll("1/2", "½").replace("-", "–");

/** @type {(accuracy: number | null) => string} */
export const percent = (accuracy) => (accuracy === null ? "–" : `${Math.round(accuracy)}%`);

/** Which side makes the move of this index: 0 for White.
 * @type {(start: Start, index: number) => number} */
export const mover = (start, index) => (start.ply + index) % 2;

/** @type {(start: Start, index: number) => number} */
export const moveNumber = (start, index) => Math.floor((start.ply + index) / 2) + 1;

/** @type {(step: Step) => string} */
export const sanOf = (step) => step.split(" ")[0];

/** A step in SAN, with its number if it is White's or if `always`.
 * @type {(start: Start, index: number, step: Step, always?: boolean) => string} */
export const numbered = (start, index, step, always = true) => {
  if (mover(start, index) === 0) return `${moveNumber(start, index)}.\u00a0${sanOf(step)}`;
  return always ? `${moveNumber(start, index)}…\u00a0${sanOf(step)}` : sanOf(step);
};

/** The glyph that follows a move in print: that of an error or of a brilliant move.
 * @param {Partial<Verdict> | undefined} verdict */
export function suffix(verdict) {
  const grade = gradeOf(verdict);
  return !grade || grade === "excellent" || grade === "good" ? "" : GRADES[grade].glyph;
}

/** The move that led to `ply`, with its number and glyph.
 * @type {(game: Game, ply: number) => string} */
export const judgedMove = (game, ply) =>
  numbered(game.start, ply - 1, game.steps[ply - 1]) + suffix(game.verdicts[ply - 1]);

/** @type {(text: string) => string} */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** The line of SAN `1. e4 e5` has two.
 * @type {(line: string) => number} */
export const pliesOf = (line) => line.split(" ").filter((word) => !word.endsWith(".")).length;

/** A comment without its commands, such as `[%clk 0:01:00]`.
 * @type {(comment: string | undefined) => string} */
export const spoken = (comment = "") => comment.replace(/\[%[^[\]]*\]/g, "").trim();
