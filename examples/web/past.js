// The list of the reviews that this browser keeps.

import { complain, find, messageOf } from "./elements.js";
import { html, link, redraw } from "./page/dom.js";
import { list, remove } from "./store.js";

/** @param {import("./store.js").Entry} entry */
function drawEntry({ id, title, total, done }) {
  const time = new Date(id).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const click = () => remove(id).then(drawPast, (error) => complain([messageOf(error)]));
  return html("li", {}, [
    html("div", {}, [
      link(`?review=${id}`, title),
      html("small", {}, [done === total ? time : `${time}, not finished`]),
    ]),
    html("button", { click, "aria-label": `Remove ${title}` }, ["Remove"]),
  ]);
}

export async function drawPast() {
  // A browser that keeps nothing says so when there is something to keep.
  const entries = await list().catch(() => []);
  find(".past").hidden = entries.length === 0;
  redraw(find(".past ul"), entries.map(drawEntry));
}
