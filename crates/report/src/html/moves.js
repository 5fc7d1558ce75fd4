// The list of a game's moves, with its own glyphs and variations.

import { html } from "./dom.js";
import { drawLineMoves, ownLines } from "./lines.js";
import { gradeOf, moveNumber, mover, sanOf, spoken, suffix } from "./words.js";

/** The index of a side's move that lost most, or -1.
 * @type {(game: Game, side: number) => number} */
const worstMove = (game, side) => {
  const losses = game.verdicts.map((it, index) =>
    mover(game.start, index) === side ? (it.loss ?? 0) : 0,
  );
  const most = losses.reduce((a, b) => Math.max(a, b), 0);
  return most > 0 ? losses.indexOf(most) : -1;
};

/** @type {(game: Game, index: number, isWorst: boolean, show: (place: Place) => void) => HTMLElement} */
const drawMove = (game, index, isWorst, show) => {
  const verdict = game.verdicts[index];
  const { loss, glyphs, remarks } = verdict;
  const parts = [html("b", {}, [sanOf(game.steps[index]) + suffix(verdict)])];
  if (glyphs) parts.push(html("q", { title: "The annotator's mark" }, [glyphs.trim()]));
  if (loss && loss >= 0.5) {
    const title = "Points of winning chances lost";
    parts.push(html("em", { title }, [`−${Math.round(loss)}%${isWorst ? " worst" : ""}`]));
  }
  parts.push(html("small", {}, [game.positions[index + 1].score]));
  const kinds = [gradeOf(verdict), isWorst && "worst", remarks?.includes("book") && "book"];
  const click = () => show({ ply: index + 1, played: 0 });
  return html(
    "button",
    { class: kinds.filter(Boolean).join(" "), click, "data-focus": index + 1 },
    parts,
  );
};

/** @type {(game: Game, show: (place: Place) => void) => HTMLElement[]} */
export const drawMoves = (game, show) => {
  const worst = [0, 1].map((side) => worstMove(game, side));
  let startsRow = true;
  return game.steps.flatMap((_, index) => {
    const isWhite = mover(game.start, index) === 0;
    const number = html("span", {}, [String(moveNumber(game.start, index))]);
    const lead = isWhite ? [number] : startsRow ? [number, html("span", {}, ["…"])] : [];
    const variations = ownLines(game, index + 1).map((line) => {
      const moves = drawLineMoves(game, index + 1, line, show).flatMap((button, count) => {
        const words = spoken(line.notes?.[line.shared + count].comment);
        return words ? [button, html("small", { dir: "auto" }, [words])] : [button];
      });
      return html("p", { class: `line own${line.id.includes(".") ? " branch" : ""}` }, moves);
    });
    startsRow = variations.length > 0;
    return [...lead, drawMove(game, index, worst.includes(index), show), ...variations];
  });
};

/** Scrolls the list alone, and only if it must, so that nothing moves from under a pointer.
 * @type {(list: HTMLElement, button: Element | undefined) => void} */
export const revealMove = (list, button) => {
  if (!(button instanceof HTMLElement)) return list.scrollTo(0, 0);
  const top = button.offsetTop - list.scrollTop;
  if (top < 0 || top + button.offsetHeight > list.clientHeight) {
    list.scrollTo(0, button.offsetTop - list.clientHeight / 2);
  }
};
