// The index of a page with many games: each player's totals, and the games.

import { addressOf, addressSettings, changeSetting } from "./address.js";
import { allExercises, allInsights, allPlayers, allRows } from "./data.js";
import { html, link, redraw } from "./dom.js";
import { matching, searchedText } from "./filter.js";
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

/** @type {import("./table.js").Column<Row>[]} */
const GAME_COLUMNS = [
  { name: "#", key: (row) => row.number },
  ...SIDES.map((name, side) => ({
    name,
    key: (/** @type {Row} */ row) => playerName(row, side),
    draw: (/** @type {Row} */ row) => drawSide(row, side),
  })),
  { name: "Result", key: resultText },
  ...ERRORS.map((error) => ({
    name: JUDGEMENTS[error].glyph,
    class: error === "blunder" ? error : `${error} wide`,
    key: (/** @type {Row} */ row) => row.sides[0][error] + row.sides[1][error],
    draw: (/** @type {Row} */ row) => [row.sides.map((side) => side[error]).join("\u2009:\u2009")],
  })),
  {
    name: "Opening",
    class: "wide",
    key: (row) => tag(row, "Opening"),
    draw: (row) => [html("bdi", {}, [tag(row, "Opening")]), html("small", {}, [tag(row, "Event")])],
  },
  { name: "Date", class: "wide", key: (row) => tag(row, "Date") },
  { name: "Moves", key: (row) => row.wins.length, draw: (row) => [drawChances(row)] },
];

/** A player without a view of their own leads to their games.
 * @param {string} name */
export const playerAddress = (name) =>
  allInsights.has(name)
    ? addressOf(["player", name])
    : addressOf([], new URLSearchParams({ q: name }));

/** @type {import("./table.js").Column<PlayerRow>[]} */
const PLAYER_COLUMNS = [
  { name: "Name", key: (it) => it.name, draw: (it) => [link(playerAddress(it.name), it.name)] },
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
export const listedRows = () => sortedBy("games", GAME_COLUMNS, matching(allRows, searchedText));

/** @type {(onSort: () => void) => HTMLElement[]} */
const drawLists = (onSort) => {
  const games = matching(allRows, searchedText);
  const players = matching(allPlayers?.rows ?? [], (it) => it.name);
  const parts = [];
  if (players.length) {
    const limit = allPlayers?.partial ? ` (the first ${allPlayers.rows.length} to appear)` : "";
    const href = (/** @type {PlayerRow} */ it) => playerAddress(it.name);
    const table = createTable("players", PLAYER_COLUMNS, players, {
      href,
      first: FIRST_PLAYERS,
      onSort,
    });
    parts.push(html("section", { class: "players" }, [html("h2", {}, [`Players${limit}`]), table]));
  }
  if (!games.length) return [...parts, html("p", { role: "status" }, ["No game matches."])];
  const href = (/** @type {Row} */ row) => addressOf([row.number]);
  const table = createTable("games", GAME_COLUMNS, games, { href, first: FIRST_GAMES, onSort });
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
  const heading = html("h1");
  const draw = () => {
    heading.textContent =
      counted(allRows.length, "game") + (allPlayers ? "" : " (the analysis did not finish)");
    redraw(lists, drawLists(draw));
  };
  search.addEventListener("input", () => {
    changeSetting("q", search.value);
    draw();
  });
  draw();
  const exercises = allExercises.length
    ? [link(addressOf(["exercises", 1]), counted(allExercises.length, "exercise"))]
    : [];
  const header = html("header", {}, [heading, html("nav", {}, exercises), search]);
  return { title: "Game reviews", parts: [header, lists], update: draw };
}
