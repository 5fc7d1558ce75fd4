// Fills in the list of notations, and keeps what the reader has typed or chosen through a reload.

import { find } from "./elements.js";

/** The codes that `review` takes as `language`. */
const LANGUAGES = "en cs da nl et fi fr de hu is it no pl pt ro ru es sv tr".split(" ");

/** @param {string} name */
export const field = (name) => /** @type {HTMLInputElement} */ (find(`[name=${name}]`));

export function startFields() {
  const names = new Intl.DisplayNames("en", { type: "language" });
  field("language").append(...LANGUAGES.map((code) => new Option(names.of(code), code)));
  for (const name of ["nodes", "player", "site", "text", "language"]) {
    // The 1 is the version of what is stored.
    const [element, key] = [field(name), `kibitzer field 1 ${name}`];
    const usual = element.value;
    try {
      // A list has no value if the choice is no longer in it.
      element.value = localStorage.getItem(key) ?? usual;
      element.value ||= usual;
    } catch {
      return;
    }
    element.addEventListener("input", () => {
      // Should the new text be too long to keep, the old one must not come back.
      localStorage.removeItem(key);
      try {
        localStorage.setItem(key, element.value);
      } catch {
        // Its review will hold it.
      }
    });
  }
}
