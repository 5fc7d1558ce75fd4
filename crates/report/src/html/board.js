// The board: 800 units wide, with the last move, its judgement and arrows.

import { svg } from "./dom.js";
import { landingOf, squaresOf } from "./steps.js";
import { GRADES, mover } from "./words.js";

/** The pieces by square after some steps.
 * @type {(start: string, steps: string[]) => Map<string, string>} */
export const piecesAfter = (start, steps) => {
  const pieces = new Map();
  for (const changes of [start, ...steps.map((step) => step.split(" ")[2])]) {
    for (const [, square, piece] of changes.matchAll(/(..)(.)/g)) {
      if (piece === ".") pieces.delete(square);
      else pieces.set(square, piece);
    }
  }
  return pieces;
};

/** @typedef {(square: string) => { x: number, y: number }} Corner */

/** @type {(corner: Corner, lit: string[]) => SVGElement[]} */
const drawSquares = (corner, lit) =>
  Array.from({ length: 64 }, (_, index) => {
    const square = `${"abcdefgh"[index % 8]}${(index >> 3) + 1}`;
    const { x, y } = corner(square);
    const area = { x, y, width: 100, height: 100 };
    const parts = [svg("rect", area)];
    if (lit.includes(square)) parts.push(svg("rect", { ...area, class: "lit" }));
    if (x === 0) parts.push(svg("text", { x: 5, y: y + 21 }, [square[1]]));
    if (y === 700) parts.push(svg("text", { x: x + 84, y: 794 }, [square[0]]));
    return svg("g", { class: (index + (index >> 3)) % 2 ? "light" : "dark" }, parts);
  });

/** @type {(corner: Corner, squares: string[], kind: string) => SVGElement} */
const drawArrow = (corner, squares, kind) => {
  const [from, to] = squares.map(corner);
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  const angle = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
  return svg("path", {
    class: `arrow ${kind}`,
    "data-squares": squares.join(""),
    d: `M22 -9H${length - 38}V-25L${length} 0L${length - 38} 25V9H22z`,
    transform: `translate(${from.x + 50} ${from.y + 50}) rotate(${angle})`,
  });
};

/** @type {(at: { x: number, y: number }, grade: Grade) => SVGElement} */
const drawBadge = ({ x, y }, grade) => {
  const transform = `translate(${Math.min(x + 92, 778)} ${Math.max(y + 8, 22)})`;
  return svg("g", { class: `badge ${grade}`, transform }, [
    svg("circle", { r: 20 }),
    svg("text", { y: 8 }, [GRADES[grade].glyph]),
  ]);
};

/** The square under a pointer.
 * @type {(board: Element, event: MouseEvent, flipped: boolean) => string} */
export const squareAt = (board, event, flipped) => {
  const box = board.getBoundingClientRect();
  const [column, row] = [event.clientX - box.left, event.clientY - box.top].map((offset) =>
    Math.floor((8 * offset) / box.width),
  );
  return `${"abcdefgh"[flipped ? 7 - column : column]}${flipped ? row + 1 : 8 - row}`;
};

/**
 * @param {Start} start
 * @param {Step[]} steps
 * @param {object} view
 * @param {boolean} view.flipped
 * @param {Grade} [view.grade] Of the last step.
 * @param {{ better?: Step, worse?: Step }} [view.arrows] Moves from the position that is shown.
 * @param {string[]} [view.chosen] The square of a piece that is picked up, and where it can go.
 */
export function drawBoard(start, steps, { flipped, grade, arrows = {}, chosen = [] }) {
  /** @type {Corner} */
  const corner = (square) => {
    const [file, rank] = [square.charCodeAt(0) - 97, Number(square[1]) - 1];
    return { x: 100 * (flipped ? 7 - file : file), y: 100 * (flipped ? rank : 7 - rank) };
  };
  /** @type {(square: string, kind: string, r: number) => SVGElement} */
  const disc = (square, kind, r) =>
    svg("circle", { class: kind, cx: corner(square).x + 50, cy: corner(square).y + 50, r });
  const landing = steps.length ? landingOf(steps[steps.length - 1]) : undefined;
  const last = landing ? [squaresOf(steps.at(-1))[0], landing] : [];
  const parts = drawSquares(corner, [...last, ...chosen.slice(0, 1)]);
  const isCheck = steps.length ? /[+#] /.test(steps[steps.length - 1]) : start.isCheck;
  for (const [square, piece] of piecesAfter(start.pieces, steps)) {
    if (isCheck && piece === "Kk"[mover(start, steps.length)])
      parts.push(disc(square, "check", 46));
    const color = piece === piece.toLowerCase() ? "black" : "white";
    const href = `#piece-${piece.toLowerCase()}`;
    parts.push(
      svg("use", { class: `piece ${color}`, href, ...corner(square), "data-at": square + piece }),
    );
  }
  parts.push(...chosen.slice(1).map((square) => disc(square, "target", 15)));
  for (const [kind, step] of Object.entries(arrows)) {
    if (squaresOf(step).length) parts.push(drawArrow(corner, squaresOf(step), kind));
  }
  if (grade && landing) parts.push(drawBadge(corner(landing), grade));
  return svg("svg", { viewBox: "0 0 800 800", role: "img", "aria-label": "The board" }, parts);
}
