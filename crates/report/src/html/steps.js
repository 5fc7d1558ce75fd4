// What can be told from a step's text: its squares, and the ways to make it by hand or by typing.

import { sanOf } from "./words.js";

/** Where a step starts and ends. A null move has no squares.
 * @type {(step: string | undefined) => string[]} */
export const squaresOf = (step) => step?.split(" ")[1].match(/[a-h][1-8]/g) ?? [];

/** Where the piece stands afterwards. Castling in Chess960 names the rook's square instead.
 * @type {(step: Step) => string | undefined} */
export const landingOf = (step) => {
  const to = squaresOf(step)[1];
  return step.startsWith("O-O") ? (step.startsWith("O-O-O") ? "c" : "g") + to[1] : to;
};

/** Where the piece may be put down. A king that castles goes to its square, or onto its rook.
 * @type {(step: Step) => string[]} */
export const targetsOf = (step) => {
  const [from, to] = squaresOf(step);
  if (!step.startsWith("O-O")) return [to];
  const corner = (step.startsWith("O-O-O") ? "a" : "h") + to[1];
  const rook = step.includes(`${corner}.`) ? corner : to;
  return [rook, landingOf(step) ?? to].filter((square) => square !== from);
};

/** A move without the signs that people leave out.
 * @param {string} text */
const bareMove = (text) => text.replace(/[\sx+#=!?-]/g, "").replaceAll("0", "O");

/** SAN, UCI, and the piece with any part of the square that it leaves.
 * @param {Step} step */
function spellingsOf(step) {
  const [san, uci] = step.split(" ");
  const piece = san.match(/^[KQRBN]/)?.[0] ?? "";
  const origins = [uci.slice(0, 2), ...(piece ? [uci[0], uci[1]] : [])];
  return [san, uci, ...origins.map((origin) => piece + origin + uci.slice(2))];
}

/** The one legal move that a text means. Case counts only where it must, as in `bxc3` and `Bxc3`.
 * @type {(choices: Step[], text: string) => Step | undefined} */
export const typedMove = (choices, text) => {
  /** @type {(names: (step: Step) => string[], form: (text: string) => string) => Step[]} */
  const named = (names, form) =>
    choices.filter((step) => names(step).some((name) => form(name) === form(text)));
  /** @param {string} name */
  const lower = (name) => bareMove(name).toLowerCase();
  const tries = [
    named(spellingsOf, bareMove),
    named((step) => [sanOf(step)], lower),
    named(spellingsOf, lower),
  ];
  return tries.find((steps) => steps.length === 1)?.[0];
};
