// The lines that leave a game: the engine's, and the game's own variations.

import { html } from "./dom.js";
import { ERRORS, gradeOf, numbered, suffix } from "./words.js";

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

/** Where a hole is, and the name of its line as `variationsOf` gives it.
 * @type {(hole: Hole) => [ply: number, id?: string, played?: number]} */
export const placeOfHole = ({ path, plies }) => {
  if (path.length === 0) return [plies];
  const turns = path.map(([index, rank], depth) => `${depth ? `.${index + 1}` : ""}v${rank + 1}`);
  return [path[0][0] + 1, turns.join(""), plies - path[0][0]];
};

/** The last move on the board if it is judged, and otherwise the game's. In a line of the engine's it
 * stays the move at which that was offered.
 * @type {(game: Game, place: Place) => Subject} */
export const subjectAt = (game, shown) => {
  const place = shown.line?.home ?? shown;
  const { ply, line, played } = place;
  const finding = line?.notes?.[played - 1]?.finding;
  if (line && finding)
    return { ...finding, place, step: line.steps[played - 1], plies: line.from + played };
  return {
    ...game.verdicts[ply - 1],
    ...game.positions[ply],
    win: game.wins[ply],
    better: game.positions[ply - 1]?.lines[0],
    place: { ply, played: 0 },
    step: game.steps[ply - 1],
    plies: ply,
  };
};

/** The engine's line in place of a move, and its lines from there.
 * @type {(subject: Subject) => Line[]} */
export const engineLines = ({ place, plies, judgement = "excellent", better, lines }) => {
  const { line, played } = place;
  /** @type {(it: EngineLine, name: string, label: string, back: number) => Line} */
  const offer = ({ score, steps }, name, label, back) => {
    const before = line?.steps.slice(0, played - back) ?? [];
    return {
      id: line ? `${line.id}-${played}-${name}` : name,
      label,
      score,
      from: line?.from ?? plies - back,
      steps: [...before, ...steps],
      shared: before.length,
      notes: line?.notes?.slice(0, before.length),
      home: place,
    };
  };
  const onward = lines.map((it, rank) =>
    offer(it, `e${rank + 1}`, rank ? "Or" : "Best from here", 0),
  );
  if (judgement === "excellent" || !better) return onward;
  const label = ERRORS.includes(judgement) ? "Better line" : "The engine's choice";
  return [offer(better, "b", label, 1), ...onward];
};

/** The line that an address names at `ply`: one of the game's `own`, or one of the engine's.
 * @type {(game: Game, ply: number, own: Line[], id?: string) => Line | undefined} */
export const lineNamed = (game, ply, own, id = "") => {
  const [name, played] = id.split("-");
  const line = own.find((it) => it.id === name);
  if (line && !played) return line;
  const subject = subjectAt(game, { ply, line, played: Number(played) });
  return engineLines(subject).find((it) => it.id === id);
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
    const { glyphs = "", finding } = line.notes?.[index] ?? {};
    const ours = suffix(finding);
    const attributes = { class: ours && (gradeOf(finding) ?? ""), "data-focus": placeName(place) };
    return html("button", { ...attributes, click: () => show(place) }, [
      text + ours + (ours && glyphs ? ` (${glyphs.trim()})` : glyphs),
    ]);
  });
