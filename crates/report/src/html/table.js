// A table that sorts by any column, and keeps its order in the address.

import { addressSettings, changeSetting } from "./address.js";
import { html, redraw } from "./dom.js";

/**
 * @template T
 * @typedef {object} Column
 * @property {string} name
 * @property {(item: T) => string | number} key What it sorts by.
 * @property {(item: T) => (Node | string)[]} [draw] By default, the key.
 * @property {string} [class]
 */

const collator = new Intl.Collator("en", { numeric: true });

/** The column that the setting names, such as `-Accuracy`, and its direction.
 * @type {<T>(setting: string, columns: Column<T>[]) => { column?: Column<T>, sign: number }} */
const chosenOrder = (setting, columns) => {
  const order = addressSettings().get(setting) ?? "";
  const column = columns.find((it) => it.name === order.replace(/^-/, ""));
  return { column, sign: order.startsWith("-") ? -1 : 1 };
};

/** @type {<T>(setting: string, columns: Column<T>[], items: T[]) => T[]} */
export const sortedBy = (setting, columns, items) => {
  const { column, sign } = chosenOrder(setting, columns);
  if (!column) return items;
  const keyed = items.map((item) => ({ item, key: column.key(item) }));
  keyed.sort(({ key: a }, { key: b }) =>
    typeof a === "number" ? sign * (a - Number(b)) : sign * collator.compare(a, String(b)),
  );
  return keyed.map((it) => it.item);
};

/**
 * @template T
 * @param {string} setting
 * @param {Column<T>[]} columns
 * @param {T[]} items
 * @param {{ href: (item: T) => string, shown: { rows: number }, onSort: () => void }} options
 *   Only so many rows are drawn until more are asked for, so that a long file opens at once. The
 *   count is kept in `shown`, for when the table is drawn again.
 */
export function createTable(setting, columns, items, { href, shown, onSort }) {
  const rest = [...sortedBy(setting, columns, items)];
  const order = chosenOrder(setting, columns);
  const headings = columns.map((column, index) => {
    const isChosen = column === order.column;
    // Figures start with the greatest.
    const isFigure = index > 0 && typeof column.key(items[0]) === "number";
    const click = () => {
      changeSetting(setting, ((isChosen ? order.sign > 0 : isFigure) ? "-" : "") + column.name);
      onSort();
    };
    const sort = isChosen ? (order.sign > 0 ? "ascending" : "descending") : "none";
    return html("th", { class: column.class ?? "", "aria-sort": sort }, [
      html("button", { click, "data-focus": setting + index }, [column.name]),
    ]);
  });

  /** @param {T} item */
  const drawRow = (item) => {
    const cells = columns.map((it) =>
      html("td", { class: it.class ?? "" }, it.draw?.(item) ?? [String(it.key(item))]),
    );
    const row = html("tr", {}, cells);
    row.addEventListener("click", ({ target }) => {
      if (target instanceof Element && !target.closest("a")) location.assign(href(item));
    });
    return row;
  };
  const [body, foot] = [html("tbody"), html("div")];
  const grow = () => {
    body.append(...rest.splice(0, shown.rows - body.children.length).map(drawRow));
    const click = () => {
      shown.rows += 100;
      grow();
    };
    const attributes = { class: "more", "data-focus": `more ${setting}`, click };
    redraw(
      foot,
      rest.length ? [html("button", attributes, [`Show more (${rest.length} left)`])] : [],
    );
  };
  grow();
  const table = html("table", {}, [html("thead", {}, [html("tr", {}, headings)]), body]);
  return html("div", { class: "card" }, [table, foot]);
}
