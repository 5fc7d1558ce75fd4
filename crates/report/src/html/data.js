// Reads the page's data. A game is parsed only when it is opened.

/** The blocks of one kind with what they hold, less one that a stopped analysis cut short.
 * @param {string} kind */
function readBlocks(kind) {
  return [...document.querySelectorAll(`script[data-kind=${kind}]`)].flatMap((block) => {
    try {
      return [{ block, data: JSON.parse(block.textContent ?? "") }];
    } catch {
      return [];
    }
  });
}

const rowBlocks = readBlocks("row");

/** @type {Row[]} */
export const allRows = rowBlocks.map((it) => it.data);

/** @type {Exercise[]} */
export const allExercises = readBlocks("exercise").map((it) => it.data);

/** Missing if the analysis was stopped.
 * @type {Players | undefined} */
export const allPlayers = readBlocks("players")[0]?.data;

/** @type {Map<string, Insights>} */
export const allInsights = new Map(readBlocks("insights").map(({ data }) => [data.player, data]));

/** A game's block stands before that of its row.
 * @type {(number: number) => Game | undefined} */
export const readGame = (number) => {
  const row = rowBlocks.find((it) => it.data.number === number);
  return row && { ...row.data, ...JSON.parse(row.block.previousElementSibling?.textContent ?? "") };
};
