// Reads the page's data, and shows what the address names: `#3/24` is game 3 after 24 plies.

import { html, playerName, resultText, tag } from "./dom.js";
import { GameView } from "./game.js";
import { createIndex } from "./index.js";

/** The data blocks of one kind, less one that a stopped analysis cut short.
 * @param {string} kind */
function readBlocks(kind) {
  return [...document.querySelectorAll(`script[data-kind=${kind}]`)].flatMap((block) => {
    try {
      return [JSON.parse(block.textContent ?? "")];
    } catch {
      return [];
    }
  });
}

/** @type {Game[]} */
const allGames = readBlocks("game");
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
/** Kept, so that its filter is still there on coming back. @type {HTMLElement[] | undefined} */
let indexView;
/** @type {GameView | undefined} */
let gameView;

/** @param {Game} game */
function drawHeader(game) {
  const [white, black] = [0, 1].map((side) => html("bdi", {}, [playerName(game, side)]));
  const about = ["Event", "Site", "Date", "Opening"].map((name) => tag(game, name)).filter(Boolean);
  const place = allGames.indexOf(game);
  /** @type {(other: Game | undefined, text: string) => HTMLElement[]} */
  const link = (other, text) => (other ? [html("a", { href: `#${other.number}` }, [text])] : []);
  const links = [
    ...link(allGames[place - 1], "‹ Previous"),
    html("a", { href: "#" }, ["All games"]),
    ...link(allGames[place + 1], "Next ›"),
  ];
  return html("header", {}, [
    html("div", {}, [
      html("h1", {}, [white, " – ", black, " ", html("small", {}, [resultText(game)])]),
      html(
        "p",
        {},
        about.map((text) => html("bdi", {}, [text])),
      ),
    ]),
    html("nav", {}, allGames.length > 1 ? links : []),
  ]);
}

function route() {
  const [number, ply] = location.hash.slice(1).split("/").map(Number);
  const game = allGames.length === 1 ? allGames[0] : allGames.find((it) => it.number === number);
  if (!game) {
    gameView = undefined;
    indexView ??= createIndex(allGames, readBlocks("players")[0]);
    document.title = "Game reviews";
    main.replaceChildren(...indexView);
    return;
  }
  // Browsers limit how often the address may change, and a held key would pass the limit.
  let pending = 0;
  const view = new GameView(game, (now) => {
    clearTimeout(pending);
    pending = setTimeout(() => {
      if (gameView === view) history.replaceState(null, "", `#${game.number}/${now}`);
    }, 200);
  });
  gameView = view;
  document.title = `${playerName(game, 0)} – ${playerName(game, 1)}`;
  main.replaceChildren(drawHeader(game), view.element, html("footer", {}, [game.provenance ?? ""]));
  view.go(Math.trunc(ply) || 0);
  scrollTo(0, 0);
}

addEventListener("hashchange", route);
addEventListener("keydown", (event) => {
  const action = gameView?.keys()[event.key];
  if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action();
});
route();
