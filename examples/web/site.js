// Takes games from the reader, reviews them, and becomes the review page.

import { review } from "./kibitzer/index.js";
import { html } from "./page/dom.js";

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

const form = /** @type {HTMLFormElement} */ (find("form"));
const [progress, working] = [find("progress"), find(".working")];
let cancel = new AbortController();

/** @param {string[]} problems */
const complain = (problems) =>
  find(".problems").replaceChildren(...problems.map((text) => html("li", {}, [text])));

/** @param {boolean} isWorking */
function setWorking(isWorking) {
  working.hidden = !isWorking;
  find("fieldset").toggleAttribute("disabled", isWorking);
  progress.removeAttribute("value");
  find("[role=status]").textContent = "Starting the engine…";
}

/** @type {(done: number, total: number) => void} */
const onProgress = (done, total) => {
  progress.setAttribute("value", String(done / Math.max(total, 1)));
  find("[role=status]").textContent = `${done} of ${total} positions`;
};

/** @param {File | string} source */
async function start(source) {
  if (!form.isConnected || !working.hidden) return;
  cancel = new AbortController();
  const options = { nodes: Number(form.nodes.value), onProgress, signal: cancel.signal };
  const isText = typeof source === "string";
  const place = isText ? "" : `${source.name}: `;
  complain([]);
  setWorking(true);
  try {
    const result = await review(
      isText ? source : new Uint8Array(await source.arrayBuffer()),
      options,
    );
    complain(result.problems.map((problem) => place + problem));
    if (result.games.length) await show(result);
  } catch (error) {
    if (!cancel.signal.aborted) complain([place + /** @type {Error} */ (error).message]);
  }
  if (form.isConnected) setWorking(false);
  form.file.value = "";
}

/** @param {import("./kibitzer/kibitzer.js").Review} result */
async function show(result) {
  const files = { html: await result.present("html"), pgn: await result.present("pgn") };
  for (const [format, text] of Object.entries(files)) {
    const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
    Object.assign(find(`[data-format=${format}]`), { href, download: `review.${format}` });
  }
  const page = new DOMParser().parseFromString(files.html, "text/html");
  document.head.prepend(...page.querySelectorAll("style"));
  document.body.append(...page.querySelectorAll(".artwork, script[data-kind]"));
  // The page's modules read its data as they load.
  const { explore } = await import("./explore.js");
  form.remove();
  find(".toolbar").hidden = false;
  history.replaceState(null, "", location.pathname);
  explore(result.games);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  start(form.text.value);
});
form.file.addEventListener("change", () => form.file.files[0] && start(form.file.files[0]));
form.cancel.addEventListener("click", () => cancel.abort());
form.example.addEventListener("click", async () => start(await (await fetch("opera.pgn")).text()));
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  const [file, ...others] = event.dataTransfer?.files ?? [];
  if (!file) return;
  event.preventDefault();
  if (others.length) complain(["Drop one file at a time. It may hold many games."]);
  else start(file);
});
