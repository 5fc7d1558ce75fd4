// The evaluation graph: White's chances over the game, with a dot for each error and brilliant move.

import { html, svg } from "./dom.js";
import { gradeOf, judgedMove, suffix } from "./words.js";

/** A tap within so many pixels of a dot means that dot. */
const FINGER_REACH = 20;

/** White's share as an area that stretches to fill its parent.
 * @type {(game: Row) => SVGElement} */
export const drawChances = (game) => {
  const width = Math.max(game.wins.length - 1, 1);
  const heights = game.wins.map((win) => 100 - win);
  const points = heights.map((y, ply) => `L${ply} ${y}`).join("");
  const frame = { class: "chances", viewBox: `0 0 ${width} 100`, preserveAspectRatio: "none" };
  return svg("svg", { ...frame, "aria-hidden": "true" }, [
    svg("path", { class: "area", d: `M0 100${points}L${width} ${heights.at(-1)}V100z` }),
    svg("path", { class: "even", d: `M0 50H${width}` }),
  ]);
};

/**
 * @param {Game} game
 * @param {(ply: number) => void} go Called with the ply that is clicked or dragged to.
 */
export function createGraph(game, go) {
  const plies = game.steps.length;
  /** @type {(ply: number) => string} */
  const left = (ply) => `${(100 * ply) / Math.max(plies, 1)}%`;
  const marked = game.verdicts.flatMap((it, index) => (suffix(it) ? [index + 1] : []));
  const dots = marked.map((ply) => {
    const style = `left:${left(ply)};bottom:${game.wins[ply]}%`;
    return html("i", { class: `dot ${gradeOf(game.verdicts[ply - 1])}`, style });
  });
  const [cursor, hint] = [html("i", { class: "cursor" }), html("span", { class: "hint" })];
  const element = html("div", { class: "graph" }, [drawChances(game), cursor, ...dots, hint]);

  /** @type {(event: MouseEvent, reach: number) => number} */
  const plyAt = (event, reach) => {
    const box = element.getBoundingClientRect();
    const share = Math.min(Math.max((event.clientX - box.left) / box.width, 0), 1);
    /** @param {number} ply */
    const distance = (ply) => Math.abs(ply / plies - share) * box.width;
    const near = marked.filter((ply) => distance(ply) < reach);
    return near.sort((a, b) => distance(a) - distance(b))[0] ?? Math.round(share * plies);
  };
  // A finger that lands here may be starting to scroll, so only a whole tap counts.
  let isFinger = false;
  element.addEventListener("pointerdown", (event) => {
    isFinger = event.pointerType !== "mouse";
  });
  element.addEventListener("click", (event) => go(plyAt(event, isFinger ? FINGER_REACH : 0)));
  element.addEventListener("pointermove", (event) => {
    if (event.pointerType !== "mouse") return;
    const ply = plyAt(event, 0);
    hint.textContent = `${ply ? judgedMove(game, ply) : "Start"}\u2003${game.positions[ply].score}`;
    hint.style.left = left(ply);
    hint.style.translate = `-${left(ply)}`;
    if (event.buttons === 1) go(ply);
  });

  /** @param {number} ply */
  const mark = (ply) => cursor.style.setProperty("left", left(ply));
  return { element, mark };
}
