// Which exercises the reader has solved. The browser keeps that, by position, for all pages.

/** For a browser that keeps nothing.
 * @type {Set<string>} */
const solvedNow = new Set();

/** The 1 is the version of what is stored.
 * @param {Exercise} exercise */
const solvedKey = ({ start, solution }) => `kibitzer solved 1 ${start.pieces} ${solution[0]}`;

/** @param {Exercise} exercise */
export function isSolved(exercise) {
  try {
    return solvedNow.has(solvedKey(exercise)) || solvedKey(exercise) in localStorage;
  } catch {
    return false;
  }
}

/** @param {Exercise} exercise */
export function noteSolved(exercise) {
  solvedNow.add(solvedKey(exercise));
  try {
    localStorage.setItem(solvedKey(exercise), "");
  } catch {
    // It is then known until the page is closed.
  }
}
