// Takes games from the reader, and opens their review.

import { complain, find } from "./elements.js";
import { loadEngine } from "./explore.js";
import { Passes } from "./passes.js";
import { Viewer } from "./viewer.js";

const form = /** @type {HTMLFormElement} */ (find("form"));

/** @param {boolean} isShown */
function showForm(isShown) {
  form.hidden = !isShown;
  find(".toolbar").hidden = isShown;
}

/** @param {File | string} games */
async function start(games) {
  if (form.hidden) return;
  showForm(false);
  complain([]);
  history.replaceState(null, "", location.pathname);
  const isText = typeof games === "string";
  const source = isText ? games : new Uint8Array(await games.arrayBuffer());
  const passes = new Passes({ source, nodes: Number(form.nodes.value) });
  await new Viewer(passes, isText ? "" : games.name).work();
  if (passes.total === 0) showForm(true);
  form.file.value = "";
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  start(form.text.value);
});
form.file.addEventListener("change", () => form.file.files[0] && start(form.file.files[0]));
form.example.addEventListener("click", async () => start(await (await fetch("opera.pgn")).text()));
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  const [file, ...others] = event.dataTransfer?.files ?? [];
  if (!file) return;
  event.preventDefault();
  if (others.length) complain(["Drop one file at a time. It may hold many games."]);
  else start(file);
});
// A review tries again, and says what is wrong.
loadEngine().catch(() => {});
