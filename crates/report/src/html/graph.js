// The evaluation graph: White's chances over the game, with a dot for each error.

import { ERRORS, html, numbered, suffix, svg } from "./dom.js";

/** White's share as an area that stretches to fill its parent.
 * @type {(game: Game) => SVGElement} */
export const drawChances = (game) => {
  const width = Math.max(game.steps.length, 1);
  const heights = game.positions.map(({ win }) => (100 - win).toFixed(1));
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
  const dots = game.verdicts.flatMap(({ judgement }, index) => {
    const style = `left:${left(index + 1)};bottom:${game.positions[index + 1].win}%`;
    return ERRORS.includes(judgement) ? [html("i", { class: `dot ${judgement}`, style })] : [];
  });
  const [cursor, hint] = [html("i", { class: "cursor" }), html("span", { class: "hint" })];
  const element = html("div", { class: "graph" }, [drawChances(game), cursor, ...dots, hint]);

  /** @param {PointerEvent} event */
  const point = (event) => {
    const box = element.getBoundingClientRect();
    const share = Math.min(Math.max((event.clientX - box.left) / box.width, 0), 1);
    const ply = Math.round(share * plies);
    const move = ply
      ? numbered(game, ply - 1, game.steps[ply - 1]) + suffix(game.verdicts[ply - 1].judgement)
      : "Start";
    hint.textContent = `${move}\u2003${game.positions[ply].score}`;
    hint.style.left = left(ply);
    hint.style.translate = `${-100 * share}%`;
    if (event.buttons === 1) go(ply);
  };
  element.addEventListener("pointerdown", point);
  element.addEventListener("pointermove", point);

  /** @param {number} ply */
  const mark = (ply) => cursor.style.setProperty("left", left(ply));
  return { element, mark };
}
