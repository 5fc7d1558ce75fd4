// Shows the view that the address names: `#3/24` is game 3 after 24 plies, `#3/24/b/2` two moves into
// the better line there, `#player/Name` a player and `#exercises/1` an exercise.

import { addressOf, addressParts, addressSettings, noteAddress } from "./address.js";
import { allExercises, allInsights, allRows, readData, readGame } from "./data.js";
import { html, link, redraw } from "./dom.js";
import { ExerciseView } from "./exercise.js";
import { GameView } from "./game.js";
import { createIndex, listedRows } from "./index.js";
import { placeName } from "./lines.js";
import { createPlayer } from "./player.js";
import { playerName, resultText, tag } from "./words.js";

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
let ViewOfGame = GameView;
/** @type {View | undefined} */
let shownView;
/** Kept with its scroll position and focus, so that the reader comes back to the same place.
 * @type {{ view: View, settings: string, top: number, focus: Element | null } | undefined} */
let keptIndex;

/** @type {(previous: string | undefined, next: string | undefined) => HTMLElement} */
const drawNavigation = (previous, next) =>
  html("nav", {}, [
    ...(previous ? [link(previous, "‹ Previous")] : []),
    link(addressOf(["games"]), "All games"),
    ...(next ? [link(next, "Next ›")] : []),
  ]);

/** @param {Game} game */
function drawHeader(game) {
  const [white, black] = [0, 1].map((side) => {
    const name = playerName(game, side);
    return allInsights.has(name)
      ? link(addressOf(["player", name]), name)
      : html("bdi", {}, [name]);
  });
  const tags = ["Event", "Site", "Date", "Opening"].map((name) => tag(game, name));
  const about = [game.isChess960 ? "Chess960" : "", ...tags].filter(Boolean);
  const filtered = listedRows();
  const rows = filtered.some((it) => it.number === game.number) ? filtered : allRows;
  const place = rows.findIndex((it) => it.number === game.number);
  const [previous, next] = [rows[place - 1], rows[place + 1]].map(
    (it) => it && addressOf([it.number]),
  );
  return [
    html("div", {}, [
      html("h1", {}, [white, " – ", black, " ", html("small", {}, [resultText(game)])]),
      html(
        "p",
        {},
        about.map((text) => html("bdi", {}, [text])),
      ),
    ]),
    ...(allRows.length > 1 || allExercises.length ? [drawNavigation(previous, next)] : []),
  ];
}

/** @type {(game: Game, place: string[]) => View} */
const viewOfGame = (game, [ply, id, played]) => {
  const view = new ViewOfGame(game, (place) =>
    noteAddress(addressOf([game.number, ...placeName(place).split("/")])),
  );
  const header = html("header", {}, drawHeader(game));
  const footer = html("footer", {}, [game.provenance ?? ""]);
  const update = () => {
    const latest = readGame(game.number) ?? game;
    redraw(header, drawHeader(latest));
    footer.textContent = latest.provenance;
    if (latest.provenance !== view.game.provenance) view.update(latest);
  };
  return {
    title: `${playerName(game, 0)} – ${playerName(game, 1)}`,
    parts: [header, view.element, footer],
    update,
    keys: view.keys(),
    onShow: () => view.go(Number.parseInt(ply, 10) || 0, id, Number.parseInt(played, 10) || 0),
  };
};

/** @type {(number: number) => View} */
const viewOfExercise = (number) => {
  const title = `Exercise ${number} of ${allExercises.length}`;
  const [previous, next] = [number - 1, number + 1].map(
    (it) => allExercises[it - 1] && addressOf(["exercises", it]),
  );
  const header = html("header", {}, [html("h1", {}, [title]), drawNavigation(previous, next)]);
  return { title, parts: [header, new ExerciseView(allExercises[number - 1]).element] };
};

/** @returns {View | undefined} Nothing for the index. */
function namedView() {
  const [first, ...rest] = addressParts();
  const insights = first === "player" && allInsights.get(rest[0]);
  if (insights) return createPlayer(insights);
  if (first === "exercises" && allExercises[Number(rest[0]) - 1])
    return viewOfExercise(Number(rest[0]));
  const isAlone = allRows.length === 1 && !allExercises.length && first !== "games";
  const game = readGame(isAlone ? allRows[0].number : Number(first));
  return game && viewOfGame(game, rest);
}

/** @param {HashChangeEvent} [event] */
function route(event) {
  if (keptIndex && shownView === keptIndex.view) {
    const settings = event?.oldURL.split("#")[1]?.split("?")[1] ?? "";
    keptIndex = { view: keptIndex.view, settings, top: scrollY, focus: document.activeElement };
  }
  shownView = namedView();
  if (!shownView) {
    const settings = String(addressSettings());
    if (keptIndex?.settings !== settings)
      keptIndex = { view: createIndex(), settings, top: 0, focus: null };
    shownView = keptIndex.view;
  }
  const kept = shownView === keptIndex?.view ? keptIndex : undefined;
  document.title = shownView.title;
  main.replaceChildren(...shownView.parts);
  shownView.onShow?.();
  const focus = kept?.focus instanceof HTMLElement && main.contains(kept.focus) ? kept.focus : main;
  focus.focus({ preventScroll: true });
  scrollTo(0, kept?.top ?? 0);
}

/** Takes more games, or other reviews of them, and leaves the reader where they are.
 * @param {Document} source */
export function updatePage(source) {
  readData(source);
  if (keptIndex?.view !== shownView) keptIndex?.view.update?.();
  if (shownView?.update) return shownView.update();
  const top = scrollY;
  route();
  scrollTo(0, top);
}

/** Shows the data of a page, with this view for each game.
 * @param {Document} source
 * @param {typeof GameView} [viewClass] */
export function startPage(source, viewClass = GameView) {
  readData(source);
  ViewOfGame = viewClass;
  history.scrollRestoration = "manual";
  addEventListener("hashchange", route);
  addEventListener("keydown", (event) => {
    const action = shownView?.keys?.[event.key];
    if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  });
  route();
}
