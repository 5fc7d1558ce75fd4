// Building elements, and the words that both views use. Strings only ever become text nodes.

/** @typedef {Record<string, string | number | (() => void)>} Attributes Functions are listeners. */
/** @typedef {Node | string} Child */

/** @type {Record<Judgement, { glyph: string, one: string, many: string }>} */
export const JUDGEMENTS = {
  excellent: { glyph: "★", one: "the best move", many: "Excellent" },
  good: { glyph: "✓", one: "a good move", many: "Good" },
  inaccuracy: { glyph: "?!", one: "an inaccuracy", many: "Inaccuracies" },
  mistake: { glyph: "?", one: "a mistake", many: "Mistakes" },
  blunder: { glyph: "??", one: "a blunder", many: "Blunders" },
};

/** @type {Judgement[]} */
export const ERRORS = ["inaccuracy", "mistake", "blunder"];

export const SIDES = ["White", "Black"];

/** @type {<E extends Element>(element: E, attributes: Attributes, children: Child[]) => E} */
const filled = (element, attributes, children) => {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else element.setAttribute(name, String(value));
  }
  for (const child of children) element.append(child);
  return element;
};

/** @type {(name: string, attributes?: Attributes, children?: Child[]) => HTMLElement} */
export const html = (name, attributes = {}, children = []) =>
  filled(document.createElement(name), attributes, children);

/** @type {(name: string, attributes?: Attributes, children?: Child[]) => SVGElement} */
export const svg = (name, attributes = {}, children = []) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);

/** A tag's value, or nothing if it only stands for "unknown".
 * @type {(game: Game, name: string) => string} */
export const tag = (game, name) => {
  const value = game.tags[name] ?? "";
  return /[^?.\- ]/.test(value) ? value.replace(/(\.\?\?){1,2}$/, "") : "";
};

/** @type {(game: Game, side: number) => string} */
export const playerName = (game, side) => tag(game, SIDES[side]) || SIDES[side];

/** @type {(game: Game) => string} */
export const resultText = (game) => game.result.replaceAll("1/2", "½").replace("-", "–");

/** @type {(accuracy: number | null) => string} */
export const percent = (accuracy) => (accuracy === null ? "–" : `${Math.round(accuracy)}%`);

/** Which side makes the move of this index: 0 for White.
 * @type {(game: Game, index: number) => number} */
export const mover = (game, index) => (game.firstPly + index) % 2;

/** @type {(game: Game, index: number) => number} */
export const moveNumber = (game, index) => Math.floor((game.firstPly + index) / 2) + 1;

/** A step in SAN, with its number if it is White's or if `always`.
 * @type {(game: Game, index: number, step: string, always?: boolean) => string} */
export const numbered = (game, index, step, always = true) => {
  const [san] = step.split(" ");
  if (mover(game, index) === 0) return `${moveNumber(game, index)}.\u00a0${san}`;
  return always ? `${moveNumber(game, index)}…\u00a0${san}` : san;
};

/** The glyph that follows an error in print.
 * @type {(judgement: Judgement) => string} */
export const suffix = (judgement) =>
  ERRORS.includes(judgement) ? JUDGEMENTS[judgement].glyph : "";
