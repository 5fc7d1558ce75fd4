// The site's fixed elements, and what it says in them when something goes wrong.

import { html } from "./page/dom.js";

/** @param {string} selector */
export const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** @param {string[]} problems */
export const complain = (problems) =>
  find(".problems").replaceChildren(...problems.map((text) => html("li", {}, [text])));

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
