// Keeps reviews in the browser, game by game, under the time at which each was asked for.

/** @import { Order, Reviewed } from "./passes.js" */

/** As much of a review as the list of past ones shows.
 * @typedef {{ id: number, title: string, total?: number, done: number, isStopped: boolean }} Entry */

/** Of what is stored. A browser refuses to open a later one. */
const VERSION = 1;

/** `parts` has a review's order under `[id, 0]`, and each game under `[id, its number]`. */
const STORES = ["entries", "parts"];

/** @type {Promise<IDBDatabase> | undefined} */
let database;

/** @returns {Promise<IDBDatabase>} */
const openDatabase = () =>
  new Promise((resolve, reject) => {
    const request = indexedDB.open("kibitzer", VERSION);
    request.onupgradeneeded = () => {
      for (const name of STORES) request.result.createObjectStore(name);
    };
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** Makes all of some requests or none, and gives their results.
 * @param {IDBTransactionMode} mode
 * @param {(entries: IDBObjectStore, parts: IDBObjectStore) => IDBRequest[]} ask */
async function transact(mode, ask) {
  database ??= openDatabase();
  const transaction = (await database).transaction(STORES, mode);
  const requests = ask(transaction.objectStore("entries"), transaction.objectStore("parts"));
  await new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  return requests.map((request) => request.result);
}

/** @param {number} id */
const partsOf = (id) => IDBKeyRange.bound([id, 0], [id, Infinity]);

/** Stores an entry, and with it the review's order or one of its games.
 * @type {(entry: Entry, part?: Order | Reviewed) => Promise<unknown>} */
export const keep = (entry, part) =>
  transact("readwrite", (entries, parts) => [
    entries.put(entry, entry.id),
    ...(part ? [parts.put(part, [entry.id, "report" in part ? part.report.game : 0])] : []),
  ]);

/** @type {(id: number) => Promise<{ entry: Entry, order: Order, games: Reviewed[] } | undefined>} */
export const load = async (id) => {
  const [entry, [order, ...games]] = await transact("readonly", (entries, parts) => [
    entries.get(id),
    parts.getAll(partsOf(id)),
  ]);
  return order && "source" in order ? { entry, order, games } : undefined;
};

/** The latest first.
 * @type {() => Promise<Entry[]>} */
export const list = async () =>
  (await transact("readonly", (entries) => [entries.getAll()]))[0].reverse();

/** @param {number} id */
export const remove = (id) =>
  transact("readwrite", (entries, parts) => [entries.delete(id), parts.delete(partsOf(id))]);
