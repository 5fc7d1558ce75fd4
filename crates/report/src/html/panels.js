// The words around the board: the players, the verdict on a move, and the totals.

import {
  ERRORS,
  html,
  JUDGEMENTS,
  mover,
  numbered,
  percent,
  playerName,
  SIDES,
  suffix,
  tag,
} from "./dom.js";

/** A player's name and rating, and their clock after `ply` moves.
 * @type {(game: Game, ply: number, side: number) => HTMLElement[]} */
export const drawPlayer = (game, ply, side) => {
  const afterOwnMove = mover(game, ply) === side ? ply - 1 : ply;
  const comment = afterOwnMove > 0 ? game.positions[afterOwnMove].comment : "";
  const clock = comment.match(/\[%clk\s+(?:0+:)?([\d:.]{1,12})\s*\]/)?.[1];
  return [
    html("i", { class: `stone ${SIDES[side]}` }),
    html("bdi", {}, [playerName(game, side)]),
    html("small", {}, [tag(game, `${SIDES[side]}Elo`)]),
    ...(clock ? [html("time", {}, [clock])] : []),
  ];
};

/** What is said of the move that led to `ply`, and the engine's lines.
 * @type {(game: Game, ply: number, shown: ShownLine | null, show: (line: ShownLine) => void) => HTMLElement[]} */
export const drawVerdict = (game, ply, shown, show) => {
  /** @type {(label: string, from: number, line: { score: string, steps: string[] }) => HTMLElement} */
  const drawLine = (label, from, { score, steps }) => {
    const buttons = steps.map((step, index) => {
      const isShown = shown?.steps === steps && shown.played === index + 1;
      const click = () => show({ from, steps, played: index + 1 });
      const text = numbered(game, from + index, step, index === 0);
      return html("button", { click, "aria-current": String(isShown) }, [text]);
    });
    return html("p", { class: "line" }, [html("small", {}, [`${label} (${score})`]), ...buttons]);
  };

  const { score, lines, comment } = game.positions[ply];
  const verdict = game.verdicts[ply - 1];
  const move = verdict && numbered(game, ply - 1, game.steps[ply - 1]) + suffix(verdict.judgement);
  const title = verdict ? `${move} is ${JUDGEMENTS[verdict.judgement].one}` : "Start position";
  const parts = [
    html("h2", { class: verdict?.judgement ?? "" }, [title, html("output", {}, [score])]),
  ];
  if (verdict?.reason?.includes(" ")) parts.push(html("p", {}, [`${verdict.reason}.`]));
  if (verdict && verdict.judgement !== "excellent") {
    const label = ERRORS.includes(verdict.judgement) ? "Better line" : "The engine's choice";
    parts.push(drawLine(label, ply - 1, game.positions[ply - 1].lines[0]));
  }
  parts.push(...lines.map((line, rank) => drawLine(rank ? "Or" : "Best from here", ply, line)));
  const words = comment.replace(/\[%[^[\]]*\]/g, "").trim();
  if (words) parts.push(html("blockquote", { dir: "auto" }, [words]));
  return parts;
};

/** Each side's totals. A count leads to the next such move.
 * @type {(game: Game, seek: (side: number, judgement: Judgement) => void) => HTMLElement} */
export const drawSummary = (game, seek) => {
  const judgements = /** @type {Judgement[]} */ (Object.keys(JUDGEMENTS));
  const cards = game.sides.map((summary, side) => {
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
  return html("div", { class: "summary" }, cards);
};
