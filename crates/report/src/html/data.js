// Reads the page's data. A game is parsed only when it is opened.

/** @type {{ block: Element, data: Row }[]} */
let rowBlocks = [];

/** @type {Row[]} */
export let allRows = [];

/** @type {Exercise[]} */
export let allExercises = [];

/** Missing if the analysis was stopped.
 * @type {Players | undefined} */
export let allPlayers;

/** @type {Map<string, Insights>} */
export let allInsights = new Map();

/** The blocks of one kind with what they hold, less one that a stopped analysis cut short.
 * @param {Document} source
 * @param {string} kind */
function readBlocks(source, kind) {
  return [...source.querySelectorAll(`script[data-kind=${kind}]`)].flatMap((block) => {
    try {
      return [{ block, data: JSON.parse(block.textContent ?? "") }];
    } catch {
      return [];
    }
  });
}

/** @param {Document} source */
export function readData(source) {
  rowBlocks = readBlocks(source, "row");
  allRows = rowBlocks.map((it) => it.data);
  allExercises = readBlocks(source, "exercise").map((it) => it.data);
  allPlayers = readBlocks(source, "players")[0]?.data;
  allInsights = new Map(readBlocks(source, "insights").map(({ data }) => [data.player, data]));
}

/** @type {(name: string | null) => PlayerRow | undefined} */
export const playerNamed = (name) => allPlayers?.rows.find((it) => it.name === name);

/** @type {(row: Row, side: number) => PlayerRow | undefined} */
export const playerOf = (row, side) => allPlayers?.rows.find((it) => it.key === row.players[side]);

/** A game's block stands before that of its row.
 * @type {(number: number) => Game | undefined} */
export const readGame = (number) => {
  const row = rowBlocks.find((it) => it.data.number === number);
  return row && { ...row.data, ...JSON.parse(row.block.previousElementSibling?.textContent ?? "") };
};
