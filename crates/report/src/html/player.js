// The view of one player: where their errors are made, of what kinds, and the costliest.

import { addressOf, indexAddress } from "./address.js";
import { playerNamed } from "./data.js";
import { html, link, svg } from "./dom.js";
import { capitalised, counted, ERRORS, JUDGEMENTS, percent, pliesOf } from "./words.js";

/** @type {[Division, string][]} */
const DIVISIONS = [
  ["phase", "By phase"],
  ["colour", "By colour"],
  ["clock", "By time left"],
  ["opening", "By opening"],
];

/** @type {(it: Figures, error: Judgement) => number} */
const errorsOf = (it, error) => Number(it[/** @type {keyof Figures} */ (error)]);

/** @type {(it: Figures, errors?: Judgement[]) => number} */
const errorRate = (it, errors = ERRORS) =>
  (100 * errors.reduce((sum, error) => sum + errorsOf(it, error), 0)) / it.moves;

/** @type {(title: string, parts: Node[]) => HTMLElement} */
const drawCard = (title, parts) =>
  html("section", { class: "card" }, [html("h2", {}, [title]), ...parts]);

/** @type {(headings: string[], rows: (Node | string)[][]) => HTMLElement} */
const drawChart = (headings, rows) => {
  /** @type {(name: string, cells: (Node | string)[]) => HTMLElement} */
  const drawRow = (name, cells) =>
    html(
      "tr",
      {},
      cells.map((cell) => html(name, {}, [cell])),
    );
  return html("table", {}, [drawRow("th", headings), ...rows.map((cells) => drawRow("td", cells))]);
};

/** @type {(label: string, parts: [string, number][]) => HTMLElement} */
const drawBar = (label, parts) =>
  html("div", { class: "bar" }, [
    ...parts.map(([kind, share]) => html("i", { class: kind, style: `width:${75 * share}%` })),
    html("small", {}, [label]),
  ]);

/** @param {Figures[]} parts */
const drawDivision = (parts) => {
  const most = Math.max(...parts.map((it) => errorRate(it)), 1);
  const rows = parts.map((it) => [
    capitalised(it.name),
    String(it.moves),
    percent(it.accuracy),
    drawBar(
      errorRate(it).toFixed(1),
      ERRORS.map((error) => [error, errorRate(it, [error]) / most]),
    ),
  ]);
  return drawChart(["", "Moves", "Mean move", "Errors in 100 moves"], rows);
};

/** Accuracy from one period to the next.
 * @param {Figures[]} periods */
const drawTrend = (periods) => {
  const values = periods.map((it) => it.accuracy ?? 100);
  const low = Math.min(10 * Math.floor(Math.min(...values) / 10), 90);
  /** @param {number} value */
  const height = (value) => 10 + (80 * (100 - value)) / (100 - low);
  const points = values.map((value, index) => [
    45 + (345 * index) / (values.length - 1),
    height(value),
  ]);
  const rules = [low, 100].flatMap((value) => [
    svg("path", { class: "even", d: `M40 ${height(value)}H400` }),
    svg("text", { x: 0, y: height(value) + 4 }, [`${value}%`]),
  ]);
  return svg(
    "svg",
    { class: "trend", viewBox: "0 0 400 112", role: "img", "aria-label": "The mean move by date" },
    [
      ...rules,
      svg("polyline", { points: points.join(" ") }),
      ...points.map(([cx, cy]) => svg("circle", { cx, cy, r: 3 })),
      svg("text", { x: 40, y: 108 }, [periods[0].name]),
      svg("text", { x: 400, y: 108, "text-anchor": "end" }, [periods[periods.length - 1].name]),
    ],
  );
};

/** @param {Insights} it */
const drawErrors = ({ kinds, costliest }) => {
  const bars = kinds.map(({ name, count }) => [
    capitalised(name),
    drawBar(String(count), [["good", count / kinds[0].count]]),
  ]);
  const moves = costliest.map(({ game, ply, move, loss, why }) =>
    html("li", {}, [
      link(addressOf([game, ply]), `Game ${game}, ${move}`),
      ` lost ${counted(Math.round(loss), "point")}. ${why}`,
    ]),
  );
  return [
    drawCard("Kinds of error", [drawChart(["", "Times"], bars)]),
    drawCard("Costliest moves", [html("ol", {}, moves)]),
  ];
};

/** @param {Insights} it */
const drawRecurring = ({ recurring }) => {
  const errors = recurring.map(({ line, better, games, first_game }) =>
    html("li", {}, [
      link(addressOf([first_game, pliesOf(line)]), line),
      ` in ${games} games.${better && ` Better is ${better}.`}`,
    ]),
  );
  return drawCard("Errors that recur", [html("ol", { class: "recurring" }, errors)]);
};

/** As the index has them.
 * @type {(player: PlayerRow | undefined) => string[][]} */
const totalsOf = (player) =>
  player
    ? [
        [percent(player.summary.accuracy), "accuracy"],
        [String(player.summary.acpl ?? "–"), "avg. centipawn loss"],
        [player.results.join("/"), "won, drawn and lost"],
      ]
    : [];

/** @type {(it: Insights) => View} */
export const createPlayer = (it) => {
  const figures = [
    ...totalsOf(playerNamed(it.player)),
    [`${it.converted.games} of ${it.converted.of}`, "winning positions converted"],
    [`${it.saved.games} of ${it.saved.of}`, "lost positions saved"],
  ].map(([figure, words]) => html("span", {}, [html("b", {}, [figure]), ` ${words}`]));
  const legend = ERRORS.map((error) =>
    html("span", { class: `key ${error}` }, [
      html("b", {}, [String(errorsOf(it.all, error))]),
      ` ${errorsOf(it.all, error) === 1 ? error : JUDGEMENTS[error].many.toLowerCase()}`,
    ]),
  );
  const note = `“Mean move” is the plain mean of the moves' accuracies. A game's accuracy weighs bad moves more.`;
  const cards = DIVISIONS.filter(([name]) => it[name].length).map(([name, title]) =>
    drawCard(title, [drawDivision(it[name])]),
  );
  if (it.recurring.length) cards.unshift(drawRecurring(it));
  if (it.costliest.length) cards.push(...drawErrors(it));
  const trend = it.date.length > 1 ? [drawTrend(it.date)] : [];
  if (it.date.length) cards.push(drawCard("By date", [...trend, drawDivision(it.date)]));
  const links = [
    link(indexAddress({ player: it.player }), `Their ${counted(it.games, "game")}`),
    link(indexAddress(), "All games"),
  ];
  const parts = [
    html("header", {}, [html("h1", {}, [html("bdi", {}, [it.player])]), html("nav", {}, links)]),
    html("p", { class: "figures" }, figures),
    html("p", { class: "figures" }, legend),
    html("div", { class: "insights" }, cards),
    html("footer", {}, [note]),
  ];
  return { title: it.player, parts };
};
