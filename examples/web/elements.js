// The site's fixed elements, and what it says in them when something goes wrong.

import { html } from "./page/dom.js";

/** @param {string} selector */
export const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** All but the first are folded away, so that they bury nothing.
 * @param {string[]} problems */
export function complain(problems) {
  const [first, ...others] = problems.map((text) => html("p", {}, [text]));
  const more = html("details", {}, [html("summary", {}, [`${others.length} more`]), ...others]);
  find(".problems").replaceChildren(...(first ? [first] : []), ...(others.length ? [more] : []));
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
