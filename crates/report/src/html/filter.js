// Which games and players match what is typed: each word must start a word, in any order.

import { addressSettings } from "./address.js";
import { playerNamed } from "./data.js";
import { tag } from "./words.js";

/** Letters that Unicode does not take apart into a plain one and an accent.
 * @type {Record<string, string>} */
const PLAIN_LETTERS = { ø: "o", ł: "l", đ: "d", ı: "i", ß: "ss", æ: "ae" };

/** In these scripts no space marks where a word, or a given name, starts. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u;

/** The words without case or accents, each after a space.
 * @param {string} text */
const folded = (text) =>
  ` ${text}`
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{M}/gu, "")
    .replace(/[øłđıßæ]/g, (letter) => PLAIN_LETTERS[letter])
    .replace(/[^\p{L}\p{N}]+/gu, " ");

/** @type {WeakMap<object, string>} */
const foldedTexts = new WeakMap();

/** @type {<T extends object>(items: T[], textOf: (item: T) => string) => T[]} */
export const matching = (items, textOf) => {
  const typed = folded(addressSettings().get("q") ?? "").match(/ \S+/g);
  const words = typed?.map((word) => (UNSPACED.test(word) ? word.trim() : word));
  if (!words) return items;
  return items.filter((item) => {
    const text = foldedTexts.get(item) ?? folded(textOf(item));
    foldedTexts.set(item, text);
    return words.every((word) => text.includes(word));
  });
};

/** @param {Row} row */
const searchedText = (row) =>
  ["White", "Black", "Event", "Opening", "ECO", "Date"].map((name) => tag(row, name)).join(" ");

/** The player to whose games the address limits the index. */
export const chosenPlayer = () => playerNamed(addressSettings().get("player"));

/** @param {Row[]} rows */
export function matchingGames(rows) {
  const player = chosenPlayer();
  return matching(
    player ? rows.filter((it) => it.players.includes(player.key)) : rows,
    searchedText,
  );
}
