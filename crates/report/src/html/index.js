// The index of a page with many games: each player's totals, and the games.

import { addressOf, addressSettings, changeSetting, indexAddress } from "./address.js";
import { allExercises, allInsights, allPlayers, allRows } from "./data.js";
import { html, link, redraw } from "./dom.js";
import { chosenPlayer, matching, matchingGames } from "./filter.js";
import { drawChances } from "./graph.js";
import { createTable, sortedBy } from "./table.js";
import {
  counted,
  ERRORS,
  JUDGEMENTS,
  percent,
  playerName,
  resultText,
  SIDES,
  tag,
} from "./words.js";

const [FIRST_PLAYERS, FIRST_GAMES] = [5, 100];

/** @type {(row: Row, side: number) => HTMLElement[]} */
const drawSide = (row, side) => [
  link(addressOf([row.number]), playerName(row, side)),
  html("small", {}, [`${percent(row.sides[side].accuracy)} accuracy`]),
];

/** The errors of both sides, or the accuracy and the errors of one player.
 * @type {(player: PlayerRow | undefined) => import("./table.js").Column<Row>[]} */
const figureColumns = (player) => {
  /** @param {Row} row */
  const sides = (row) => (player ? [row.sides[row.players.indexOf(player.key)]] : row.sides);
  const accuracy = {
    name: "Accuracy",
    key: (/** @type {Row} */ row) => sides(row)[0].accuracy ?? -1,
    draw: (/** @type {Row} */ row) => [percent(sides(row)[0].accuracy)],
  };
  const errors = ERRORS.map((error) => ({
    name: JUDGEMENTS[error].glyph,
    class: error === "blunder" ? error : `${error} wide`,
    key: (/** @type {Row} */ row) => sides(row).reduce((sum, side) => sum + side[error], 0),
    draw: (/** @type {Row} */ row) => [
      sides(row)
        .map((side) => side[error])
        .join("\u2009:\u2009"),
    ],
  }));
  return player ? [accuracy, ...errors] : errors;
};

/** @type {(player: PlayerRow | undefined) => import("./table.js").Column<Row>[]} */
const gameColumns = (player) => [
  { name: "#", key: (row) => row.number },
  ...SIDES.map((name, side) => ({
    name,
    class: "name",
    key: (/** @type {Row} */ row) => playerName(row, side),
    draw: (/** @type {Row} */ row) => drawSide(row, side),
  })),
  { name: "Result", key: resultText },
  ...figureColumns(player),
  {
    name: "Opening",
    class: "opening wide",
    key: (row) => tag(row, "Opening"),
    draw: (row) => [html("bdi", {}, [tag(row, "Opening")]), html("small", {}, [tag(row, "Event")])],
  },
  { name: "Date", class: "wide", key: (row) => tag(row, "Date") },
  {
    name: "Moves",
    class: "wide",
    key: (row) => row.wins.length,
    draw: (row) => [drawChances(row)],
  },
];

/** A player without a view of their own leads to their games.
 * @param {string} name */
export const playerAddress = (name) =>
  allInsights.has(name) ? addressOf(["player", name]) : indexAddress({ player: name });

/** @type {import("./table.js").Column<PlayerRow>[]} */
const PLAYER_COLUMNS = [
  {
    name: "Name",
    class: "name",
    key: (it) => it.name,
    draw: (it) => [link(playerAddress(it.name), it.name)],
  },
  { name: "Games", key: (it) => it.games },
  {
    name: "W/D/L",
    class: "wide",
    key: (it) => it.results[0] - it.results[2],
    draw: (it) => [it.results.join("/")],
  },
  {
    name: "Accuracy",
    key: (it) => it.summary.accuracy ?? -1,
    draw: (it) => [percent(it.summary.accuracy)],
  },
  {
    name: "ACPL",
    class: "wide",
    key: (it) => it.summary.acpl ?? -1,
    draw: (it) => [String(it.summary.acpl ?? "–")],
  },
  ...ERRORS.map((error) => ({
    name: JUDGEMENTS[error].glyph,
    class: error,
    key: (/** @type {PlayerRow} */ it) => it.summary[error],
  })),
];

/** The games as the index lists them. */
export const listedRows = () =>
  sortedBy("games", gameColumns(chosenPlayer()), matchingGames(allRows));

/** @type {(onSort: () => void, shown: Record<string, { rows: number }>) => HTMLElement[]} */
const drawLists = (onSort, shown) => {
  const [player, games] = [chosenPlayer(), matchingGames(allRows)];
  const players = player ? [player] : matching(allPlayers?.rows ?? [], (it) => it.name);
  const parts = [];
  if (players.length) {
    const limit = allPlayers?.partial ? ` (the first ${allPlayers.rows.length} to appear)` : "";
    const href = (/** @type {PlayerRow} */ it) => playerAddress(it.name);
    const table = createTable("players", PLAYER_COLUMNS, players, {
      href,
      shown: shown.players,
      onSort,
    });
    parts.push(html("section", { class: "players" }, [html("h2", {}, [`Players${limit}`]), table]));
  }
  if (!games.length) return [...parts, html("p", { role: "status" }, ["No game matches."])];
  const href = (/** @type {Row} */ row) => addressOf([row.number]);
  const table = createTable("games", gameColumns(player), games, {
    href,
    shown: shown.games,
    onSort,
  });
  const heading = games.length < allRows.length ? `${games.length} of the games` : "Games";
  return [...parts, html("section", { class: "games" }, [html("h2", {}, [heading]), table])];
};

/** @returns {View} */
export function createIndex() {
  const search = document.createElement("input");
  const value = addressSettings().get("q") ?? "";
  Object.assign(search, { type: "search", placeholder: "Player, event or opening", value });
  search.setAttribute("aria-label", "Filter");
  const lists = html("div");
  const [heading, links] = [html("h1"), html("nav")];
  const shown = { players: { rows: FIRST_PLAYERS }, games: { rows: FIRST_GAMES } };
  const draw = () => {
    const player = chosenPlayer();
    const note = allPlayers ? "" : " (the analysis did not finish)";
    heading.replaceChildren(
      counted(player?.games ?? allRows.length, "game") + note,
      ...(player ? [" of ", html("bdi", {}, [player.name])] : []),
    );
    const exercises = counted(allExercises.length, "exercise");
    redraw(links, [
      ...(allExercises.length ? [link(addressOf(["exercises"]), exercises)] : []),
      ...(player ? [link(indexAddress(), "All games")] : []),
    ]);
    redraw(lists, drawLists(draw, shown));
  };
  search.addEventListener("input", () => {
    changeSetting("q", search.value);
    draw();
  });
  draw();
  const header = html("header", {}, [heading, links, search]);
  return { title: "Game reviews", parts: [header, lists], update: draw };
}
