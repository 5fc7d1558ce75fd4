// The index of a page with many games: the games, and each player's totals.

import { ERRORS, html, JUDGEMENTS, percent, playerName, resultText, tag } from "./dom.js";
import { drawChances } from "./graph.js";

/** More rows than this are drawn only when asked for, so that a long file opens at once. */
const ROWS_AT_A_TIME = 100;

/** A table of those items that `wanted` allows, which grows by a button.
 * @type {<T>(headings: string[], items: T[], wanted: (item: T) => boolean, draw: (item: T) => HTMLElement) => HTMLElement} */
const drawTable = (headings, items, wanted, draw) => {
  const rest = items.filter(wanted);
  const body = html("tbody");
  const grow = () => {
    body.append(...rest.splice(0, ROWS_AT_A_TIME).map(draw));
    more.textContent = `Show more (${rest.length} left)`;
    more.hidden = rest.length === 0;
  };
  const more = html("button", { class: "more", click: grow });
  grow();
  const cells = headings.map((text) => html("th", {}, [text]));
  const table = html("table", {}, [html("thead", {}, [html("tr", {}, cells)]), body]);
  return html("div", { class: "card" }, [table, more]);
};

/** @type {(game: Game) => HTMLElement} */
const drawGameRow = (game) => {
  const href = `#${game.number}`;
  /** @type {(side: number) => HTMLElement} */
  const player = (side) =>
    html("td", {}, [
      html("a", { href }, [html("bdi", {}, [playerName(game, side)])]),
      html("small", {}, [`${percent(game.sides[side].accuracy)} accuracy`]),
    ]);
  const about = tag(game, "Opening") || tag(game, "Event");
  return html("tr", { click: () => location.assign(href) }, [
    html("td", {}, [String(game.number)]),
    player(0),
    player(1),
    html("td", {}, [resultText(game)]),
    html("td", {}, [html("bdi", {}, [about]), html("small", {}, [tag(game, "Date")])]),
    html("td", {}, [drawChances(game)]),
  ]);
};

/** @type {(row: Players["rows"][number]) => HTMLElement} */
const drawPlayerRow = ({ name, games, results, summary }) => {
  const figures = [games, results.join("/"), percent(summary.accuracy), summary.acpl ?? "–"];
  return html("tr", {}, [
    html("td", {}, [html("bdi", {}, [name])]),
    ...figures.map((figure) => html("td", {}, [String(figure)])),
    ...ERRORS.map((error) => html("td", { class: error }, [String(summary[error])])),
  ]);
};

/**
 * @param {Game[]} games
 * @param {Players | undefined} players Missing if the analysis was stopped.
 */
export function createIndex(games, players) {
  const search = document.createElement("input");
  Object.assign(search, { type: "search", placeholder: "Player, event or opening" });
  search.setAttribute("aria-label", "Filter");
  const [gameList, playerList] = ["games", "players"].map((name) =>
    html("section", { class: name }),
  );

  const draw = () => {
    /** @type {(...texts: string[]) => boolean} */
    const matches = (...texts) =>
      texts.join("\n").toLowerCase().includes(search.value.toLowerCase());
    /** @type {(game: Game) => boolean} */
    const wanted = (game) =>
      matches(...["White", "Black", "Event", "Opening", "Date"].map((name) => tag(game, name)));
    const headings = ["#", "White", "Black", "Result", "Game", "Evaluation"];
    gameList.replaceChildren(drawTable(headings, games, wanted, drawGameRow));
    if (!players?.rows.length) return;
    const glyphs = ERRORS.map((error) => JUDGEMENTS[error].glyph);
    const columns = ["Name", "Games", "W/D/L", "Accuracy", "ACPL", ...glyphs];
    const limit = ` (the first ${players.rows.length} to appear)`;
    playerList.replaceChildren(
      html("h2", {}, [`Players${players.partial ? limit : ""}`]),
      drawTable(columns, players.rows, (row) => matches(row.name), drawPlayerRow),
    );
  };
  search.addEventListener("input", draw);
  draw();
  const title = `${games.length} games${players ? "" : " (the analysis did not finish)"}`;
  return [html("header", {}, [html("h1", {}, [title]), search]), gameList, playerList];
}
