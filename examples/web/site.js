// Takes games from the reader and opens their review, or the one that the address names.

import { startChoosing } from "./choosing.js";
import { complain, find, messageOf } from "./elements.js";
import { loadEngine } from "./explore.js";
import { field, startFields } from "./fields.js";
import { storeSite } from "./offline.js";
import { Passes } from "./passes.js";
import { drawPast } from "./past.js";
import { keep, load, remove } from "./store.js";
import { Viewer } from "./viewer.js";

/** @import { Entry } from "./store.js" */

/** The address's `?review=…` for what is shown. A document shows at most one review. */
let shownSearch = location.search;

/** @param {unknown} error */
const fail = (error) => complain([messageOf(error)]);

/** @param {boolean} isShown */
function showIntake(isShown) {
  find(".intake").hidden = !isShown;
  find(".toolbar").hidden = isShown;
  shownSearch = location.search;
  if (isShown) drawPast();
}

function showHome() {
  history.replaceState(null, "", location.pathname);
  showIntake(true);
}

/** @type {(entry: Entry, passes: Passes) => void} */
const open = (entry, passes) => {
  showIntake(false);
  new Viewer(entry, passes, async () => {
    // The viewer has said what is wrong with the games.
    await remove(entry.id).catch(() => {});
    showHome();
  }).start();
};

/**
 * @param {File | string} games
 * @param {{ language?: string, variations?: boolean, player?: string }} [choices]
 */
async function begin(games, choices = {}) {
  const isText = typeof games === "string";
  const source = isText ? games : new Uint8Array(await games.arrayBuffer());
  const file = isText ? "" : games.name;
  const order = { source, file, player: "", ...choices, nodes: Number(field("nodes").value) };
  const entry = { id: Date.now(), title: file || "Games", done: 0, isStopped: false };
  if (shownSearch) return keep(entry, order).then(() => location.assign(`?review=${entry.id}`));
  complain([]);
  history.pushState(null, "", `?review=${entry.id}`);
  // If the browser keeps nothing, the viewer says so.
  keep(entry, order).catch(() => {});
  open(entry, new Passes(order, []));
}

/** @param {File | string} games */
const beginOwn = (games) =>
  begin(games, {
    language: field("language").value,
    variations: field("variations").checked,
  }).catch(fail);

/** @param {number} id */
async function reopen(id) {
  const kept = await load(id).catch(() => undefined);
  if (kept) return open(kept.entry, new Passes(kept.order, kept.games));
  showHome();
  complain(["This browser does not hold that review."]);
}

startFields();
startChoosing((pgn, player) => begin(pgn, { player }).catch(fail));
find(".by-hand").addEventListener("submit", (event) => {
  event.preventDefault();
  beginOwn(field("file").files?.[0] ?? field("text").value);
});
// Of a file and a text, the one that was given last counts.
field("text").addEventListener("input", () => Object.assign(field("file"), { value: "" }));
field("example").addEventListener("click", () =>
  fetch("opera.pgn")
    .then(async (reply) => begin(await reply.text()))
    .catch(fail),
);
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  const [file, ...others] = event.dataTransfer?.files ?? [];
  if (!file) return;
  event.preventDefault();
  if (others.length) complain(["Drop one file at a time. It may hold many games."]);
  else beginOwn(file);
});
addEventListener("popstate", () => location.search !== shownSearch && location.reload());
addEventListener("pageshow", ({ persisted }) => persisted && drawPast());

const id = new URLSearchParams(location.search).get("review");
if (id === null) showHome();
else reopen(Number(id));
// Without the first a review tries again, and says what is wrong. Without the second the site needs
// its server.
loadEngine()
  .then(storeSite)
  .catch(() => {});
