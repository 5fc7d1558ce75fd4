// The words around the board: the players, the verdict on a move, and the totals.

import { html } from "./dom.js";
import { drawLineMoves, engineLines, placeOfHole, subjectAt } from "./lines.js";
import {
  capitalised,
  counted,
  GRADES,
  gradeOf,
  JUDGEMENTS,
  mover,
  numbered,
  percent,
  playerName,
  SIDES,
  spoken,
  suffix,
  tag,
} from "./words.js";

/** A player's name and rating, and their clock after `ply` moves.
 * @type {(game: Game, ply: number, side: number) => HTMLElement[]} */
export const drawPlayer = (game, ply, side) => {
  const afterOwnMove = mover(game.start, ply) === side ? ply - 1 : ply;
  const comment = afterOwnMove > 0 ? game.positions[afterOwnMove].comment : "";
  const clock = comment.match(/\[%clk\s+(?:0+:)?([\d:.]{1,12})\s*\]/)?.[1];
  return [
    html("i", { class: `stone ${SIDES[side]}` }),
    html("bdi", {}, [playerName(game, side)]),
    html("small", {}, [tag(game, `${SIDES[side]}Elo`)]),
    ...(clock ? [html("time", {}, [clock])] : []),
  ];
};

/** @type {(game: Game, subject: Subject) => HTMLElement[]} */
const drawJudgement = (game, subject) => {
  const { place, plies, step, score, reason, why, loss, remarks = [] } = subject;
  const [grade, isBook] = [gradeOf(subject), remarks.includes("book")];
  const words = grade && (isBook && !suffix(subject) ? "a book move" : GRADES[grade].one);
  const title = step
    ? `${numbered(game.start, plies - 1, step)}${suffix(subject)} is ${words}`
    : "Start position";
  const isLast = !place.line && plies === game.steps.length;
  const sentences = [
    ...remarks.filter((remark) => remark !== "book").map((remark) => `${capitalised(remark)}.`),
    why ?? (reason?.includes(" ") && `${reason}.`),
    loss && loss >= 0.5 && `Winning chances fall by ${counted(Math.round(loss), "point")}.`,
    isLast && game.ending && `The game ends by ${game.ending}.`,
  ];
  return [
    html("h2", { class: grade ?? "" }, [title, html("output", {}, [score])]),
    html("p", { class: "why" }, [sentences.filter(Boolean).join(" ")]),
  ];
};

/** What is said of the move that led to a place, and the engine's lines. It stays the same while one of
 * those is followed, so that nothing moves from under a pointer.
 * @type {(game: Game, place: Place, show: (place: Place) => void) => HTMLElement[]} */
export const drawVerdict = (game, place, show) => {
  const { ply, line, played } = place.line?.home ?? place;
  const subject = subjectAt(game, place);
  const lines = engineLines(subject);
  const parts = lines.map((it) => {
    const label = html("small", {}, [`${it.label} (${it.score})`]);
    return html("p", { class: "line" }, [label, ...drawLineMoves(game, ply, it, show)]);
  });
  const words = spoken(line?.notes ? line.notes[played - 1]?.comment : game.positions[ply].comment);
  // However long it is, the better line stays beside the verdict.
  if (words)
    parts.splice(
      lines[0]?.id.endsWith("b") ? 1 : 0,
      0,
      html("blockquote", { dir: "auto" }, [words]),
    );
  return [...drawJudgement(game, subject), ...parts];
};

/** What stands under the board while it shows a line.
 * @type {(line: Line, leave: () => void) => HTMLElement[]} */
export const drawBanner = (line, leave) => [
  html("b", {}, [line.label === "Or" ? "Another line" : line.label]),
  html("output", {}, [line.score ?? ""]),
  html("button", { class: "leave", title: "Esc", click: leave, "data-focus": "leave" }, [
    "Leave the line",
  ]),
];

/** Each side's totals. A count leads to the next such move.
 * @type {(game: Game, seek: (side: number, judgement: Judgement) => void) => HTMLElement[]} */
export const drawSummary = (game, seek) => {
  const judgements = /** @type {Judgement[]} */ (Object.keys(JUDGEMENTS));
  return game.sides.map((summary, side) => {
    const counts = judgements.map((judgement) => {
      const button = html("button", { class: judgement, click: () => seek(side, judgement) }, [
        html("b", {}, [String(summary[judgement])]),
        html("small", {}, [JUDGEMENTS[judgement].many]),
      ]);
      button.toggleAttribute("disabled", summary[judgement] === 0);
      return button;
    });
    return html("section", { class: "card" }, [
      html("h2", {}, drawPlayer(game, 0, side)),
      html("p", { class: "figures" }, [
        html("span", {}, [html("b", {}, [percent(summary.accuracy)]), " accuracy"]),
        html("span", {}, [html("b", {}, [String(summary.acpl ?? "–")]), " avg. centipawn loss"]),
      ]),
      html("div", { class: "counts" }, counts),
    ]);
  });
};

/** The errors of a game whose variations were analysed. Each leads to its move.
 * @type {(holes: Hole[], go: (ply: number, id?: string, played?: number) => void) => HTMLElement} */
export const drawHoles = (holes, go) => {
  const items = holes.map((hole) =>
    html("li", { class: hole.judgement }, [
      html("button", { click: () => go(...placeOfHole(hole)) }, [
        html("b", {}, [hole.line + suffix(hole)]),
        html("small", {}, [
          ` loses ${counted(Math.round(hole.loss), "point")}. Better is ${hole.better}.`,
        ]),
      ]),
    ]),
  );
  const title = holes.length ? `${counted(holes.length, "hole")}, the worst first` : "No holes";
  return html("section", { class: "card holes" }, [html("h2", {}, [title]), html("ol", {}, items)]);
};
