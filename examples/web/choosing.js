// The form that lists a player's games, and hands on those that are chosen.

import { complain, find, messageOf } from "./elements.js";
import { fetchGames, tagOf } from "./online.js";
import { html } from "./page/dom.js";
import { counted } from "./page/words.js";

const form = /** @type {HTMLFormElement} */ (find(".by-name"));

/** The games in the list, and the name that they were found under. */
let found = { games: /** @type {string[]} */ ([]), name: "" };

const boxes = () => [...find(".found ul").querySelectorAll("input")];

const chosenGames = () => found.games.filter((_, index) => boxes()[index].checked);

function countChosen() {
  const count = chosenGames().length;
  form.chosen.textContent = `Review ${counted(count, "game")}`;
  form.chosen.disabled = count === 0;
  form.all.checked = count === found.games.length;
  find(".found").hidden = found.games.length === 0;
}

/** @param {string} pgn */
function addGame(pgn) {
  const [white, black, ...about] = ["White", "Black", "Result", "Date", "Event"].map((name) =>
    tagOf(pgn, name),
  );
  const box = html("input", { type: "checkbox" });
  box.toggleAttribute("checked", found.games.length === 0);
  const words = [
    html("bdi", {}, [`${white} – ${black}`]),
    html("small", {}, [about.filter(Boolean).join(" · ")]),
  ];
  find(".found ul").append(html("li", {}, [html("label", {}, [box, html("div", {}, words)])]));
  found.games.push(pgn);
  countChosen();
}

async function search() {
  const { text: site, value: address } = form.site.selectedOptions[0];
  const [name, status] = [form.player.value.trim(), find(".searching")];
  found = { games: [], name };
  find(".found ul").replaceChildren();
  countChosen();
  complain([]);
  // That also keeps the Enter key from starting a second request.
  form.search.disabled = true;
  status.textContent = `Asking ${site}…`;
  /** @param {number} seconds */
  const onWait = (seconds) => {
    status.textContent = `${site} is busy. Asking again in ${counted(seconds, "second")}…`;
  };
  try {
    await fetchGames({ site, address, name, onGame: addGame, onWait });
    if (found.games.length === 0) complain([`${name} has no games of chess on ${site}.`]);
  } catch (error) {
    complain([messageOf(error)]);
  }
  [form.search.disabled, status.textContent] = [false, ""];
}

/** @param {(pgn: string, player: string) => void} onChosen Gets the name as the games spell it. */
export function startChoosing(onChosen) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    search();
  });
  find(".found").addEventListener("change", ({ target }) => {
    if (target === form.all) for (const box of boxes()) box.checked = form.all.checked;
    countChosen();
  });
  form.chosen.addEventListener("click", () => {
    const games = chosenGames();
    const names = ["White", "Black"].map((side) => tagOf(games[0], side));
    const player = names.find((name) => name.toLowerCase() === found.name.toLowerCase());
    onChosen(`${games.join("\n\n")}\n`, player ?? "");
  });
}
