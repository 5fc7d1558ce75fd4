// The lines that leave a game: the engine's, and the game's own variations.

import { html } from "./dom.js";
import { ERRORS, numbered } from "./words.js";

/** The variations of a move, each followed by those that branch off it.
 * @type {(notes: Notes | undefined, parent: Pick<Line, "id" | "from" | "steps" | "notes">) => Line[]} */
const variationsOf = (notes, parent) =>
  (notes?.variations ?? []).flatMap((variation, rank) => {
    const [id, shared] = [`${parent.id}v${rank + 1}`, parent.steps.length];
    const steps = [...parent.steps, ...variation.steps];
    const notes = [...(parent.notes ?? []), ...variation.notes];
    const branches = variation.notes.flatMap((it, index) =>
      variationsOf(it, {
        id: `${id}.${index + 1}`,
        from: parent.from,
        steps: steps.slice(0, shared + index),
        notes: notes.slice(0, shared + index),
      }),
    );
    return [{ id, label: "Variation", from: parent.from, steps, shared, notes }, ...branches];
  });

/** The game's own variations of the move that led to `ply`.
 * @type {(game: Game, ply: number) => Line[]} */
export const ownLines = (game, ply) =>
  variationsOf(game.verdicts[ply - 1], { id: "", from: ply - 1, steps: [] });

/** The engine's line in place of the move that led to `ply`, and its lines from there.
 * @type {(game: Game, ply: number) => Line[]} */
export const engineLines = (game, ply) => {
  const judgement = game.verdicts[ply - 1]?.judgement ?? "excellent";
  const onward = game.positions[ply].lines.map((line, rank) => {
    return {
      ...line,
      id: `e${rank + 1}`,
      label: rank ? "Or" : "Best from here",
      from: ply,
      shared: 0,
    };
  });
  if (judgement === "excellent") return onward;
  const label = ERRORS.includes(judgement) ? "Better line" : "The engine's choice";
  return [
    { ...game.positions[ply - 1].lines[0], id: "b", label, from: ply - 1, shared: 0 },
    ...onward,
  ];
};

/** How a button names the place that it leads to.
 * @type {(place: Place) => string} */
export const placeName = ({ ply, line, played }) =>
  line ? `${ply}/${line.id}/${played}` : `${ply}`;

/** A button for each move of a line that is offered at `ply`.
 * @type {(game: Game, ply: number, line: Line, show: (place: Place) => void) => HTMLElement[]} */
export const drawLineMoves = (game, ply, line, show) =>
  line.steps.slice(line.shared).map((step, count) => {
    const index = line.shared + count;
    const place = { ply, line, played: index + 1 };
    const text = numbered(game.start, line.from + index, step, count === 0);
    return html("button", { click: () => show(place), "data-focus": placeName(place) }, [
      text + (line.notes?.[index].glyphs ?? ""),
    ]);
  });
