// Shows the view that the address names: `#3/24` is game 3 after 24 plies, `#3/24/b/2` two moves into
// the better line there, `#player/Name` a player, `#exercises/1` an exercise and
// `#games` the index.

import { addressOf, addressParts, addressSettings, indexAddress, noteAddress } from "./address.js";
import { allExercises, allInsights, allRows, playerOf, readData, readGame } from "./data.js";
import { html, link, redraw } from "./dom.js";
import { ExerciseView } from "./exercise.js";
import { chosenPlayer } from "./filter.js";
import { GameView } from "./game.js";
import { createIndex, listedRows } from "./index.js";
import { placeName } from "./lines.js";
import { createPlayer } from "./player.js";
import { isSolved } from "./solved.js";
import { playerName, resultText, tag } from "./words.js";

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
let ViewOfGame = GameView;
/** @type {View | undefined} */
let shownView;
/** Kept with its scroll position and focus, so that the reader comes back to the same place.
 * @type {{ view: View, settings: string, top: number, focus: Element | null } | undefined} */
let keptIndex;

/** @type {(previous: string | undefined, next: string | undefined, list?: HTMLElement[]) => HTMLElement} */
const drawNavigation = (previous, next, list = []) =>
  html("nav", {}, [
    ...(previous ? [link(previous, "‹ Previous")] : []),
    ...list,
    link(indexAddress(), "All games"),
    ...(next ? [link(next, "Next ›")] : []),
  ]);

/** @param {Game} game */
function drawHeader(game) {
  const [white, black] = [0, 1].map((side) => {
    const [name, player] = [playerName(game, side), playerOf(game, side)];
    return player && allInsights.has(player.name)
      ? link(addressOf(["player", player.name]), name)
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
  const list = filtered.length < allRows.length ? [link(addressOf(["games"]), "Those found")] : [];
  return [
    html("div", { class: "about" }, [
      html("h1", {}, [white, " – ", black, " ", html("small", {}, [resultText(game)])]),
      html(
        "p",
        {},
        about.map((text) => html("bdi", {}, [text])),
      ),
    ]),
    ...(allRows.length > 1 || allExercises.length ? [drawNavigation(previous, next, list)] : []),
  ];
}

/** @type {(game: Game, place: string[]) => View} */
const viewOfGame = (game, [ply, id, played]) => {
  // A reload keeps the state of its entry in the history.
  const flipped = history.state?.flipped ?? game.players[1] === chosenPlayer()?.key;
  /** @type {GameView} */
  const view = new ViewOfGame(game, flipped, (place) => {
    if (view.flipped !== (history.state?.flipped ?? flipped))
      history.replaceState({ flipped: view.flipped }, "");
    noteAddress(addressOf([game.number, ...placeName(place).split("/")]));
  });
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
    class: "with-game",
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
  const [exercise, tally] = [allExercises[number - 1], html("p", { class: "tally" })];
  const drawTally = () => {
    const solved = `${allExercises.filter(isSolved).length} solved`;
    tally.textContent = isSolved(exercise) ? `✓ ${solved}, this one among them` : solved;
  };
  drawTally();
  const heading = html("div", {}, [html("h1", {}, [title]), tally]);
  const header = html("header", {}, [heading, drawNavigation(previous, next)]);
  const view = new ExerciseView(exercise, drawTally);
  const onShow = () => history.replaceState(null, "", addressOf(["exercises", number]));
  return { title, parts: [header, view.element], keys: view.keys(), onShow };
};

/** @type {(what: string) => View} */
const viewOfNothing = (what) => {
  const heading = html("h1", {}, [`This review has no ${what}`]);
  return { title: "Not found", parts: [html("header", {}, [heading, drawNavigation("", "")])] };
};

/** @returns {View | undefined} Nothing for the index. */
function namedView() {
  const [first, ...rest] = addressParts();
  if (first === "exercises" || (allExercises.length && !location.hash)) {
    const firstUnsolved = () => allExercises.findIndex((it) => !isSolved(it)) + 1 || 1;
    const number = rest[0] ? Number(rest[0]) : firstUnsolved();
    return allExercises[number - 1]
      ? viewOfExercise(number)
      : viewOfNothing(`exercise ${rest[0] ?? 1}`);
  }
  if (first === "player") {
    const insights = allInsights.get(rest[0]);
    return insights ? createPlayer(insights) : viewOfNothing(`player ${rest[0] ?? ""}`);
  }
  const isAlone = allRows.length === 1 && !allExercises.length;
  if (first === "games" || (!first && !isAlone)) return undefined;
  const game = readGame(first ? Number(first) : allRows[0].number);
  return game ? viewOfGame(game, rest) : viewOfNothing(`game ${first}`);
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
  main.className = shownView.class ?? "";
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
