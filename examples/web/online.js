// A player's latest games from Lichess or Chess.com, a request at a time.

/** @typedef {object} Search
 * @property {string} site `Lichess` or `Chess.com`.
 * @property {string} address The site's.
 * @property {string} name
 * @property {(pgn: string) => void} onGame Called for each game, the latest first.
 * @property {(seconds: number) => void} onWait */

const MOST_GAMES = 30;
const MOST_WAITS = 2;

/** @type {(pgn: string, name: string) => string} */
export const tagOf = (pgn, name) => pgn.match(new RegExp(`^\\[${name} "(.*)"\\]`, "m"))?.[1] ?? "";

/**
 * @param {Search} search
 * @param {string} address It may come from a reply.
 * @param {string} accept
 */
async function ask(search, address, accept) {
  const url = new URL(address, search.address);
  if (url.origin !== new URL(search.address).origin)
    throw new Error(`${search.site} has named an address on another site.`);
  for (let waits = 0; ; waits += 1) {
    const reply = await fetch(url, { headers: { accept }, redirect: "error" });
    if (reply.ok) return reply;
    if (reply.status === 404) throw new Error(`${search.site} has no player ${search.name}.`);
    if (reply.status !== 429 || waits === MOST_WAITS)
      throw new Error(`${search.site} answers with status ${reply.status}.`);
    // Lichess names no time, and wants a full minute.
    const seconds = Math.min(Number(reply.headers.get("retry-after")) || 60, 600);
    search.onWait(seconds);
    await new Promise((wake) => setTimeout(wake, 1000 * seconds));
  }
}

/** @param {Search} search */
async function fromLichess(search) {
  const address = `${search.address}/api/games/user/${search.name}?max=${MOST_GAMES}&clocks=true`;
  const reply = await ask(search, address, "application/x-chess-pgn");
  const stream = reply.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await stream?.read(); chunk?.value; chunk = await stream?.read()) {
    // A game is whole once a line ends in its result.
    const parts = (rest + chunk.value).split(/((?:1-0|0-1|1\/2-1\/2|\*)\r?\n)/);
    rest = parts.pop() ?? "";
    for (let index = 0; index < parts.length; index += 2) {
      const pgn = parts[index] + parts[index + 1];
      if (/^(|Standard|Chess960|From Position)$/.test(tagOf(pgn, "Variant")))
        search.onGame(pgn.trim());
    }
  }
  if (rest.trim()) throw new TypeError("the reply was cut short");
}

/** @param {Search} search */
async function fromChessCom(search) {
  /** @param {string} address */
  const read = async (address) => (await ask(search, address, "application/json")).json();
  const player = `${search.address}/pub/player/${search.name.toLowerCase()}`;
  let missing = MOST_GAMES;
  for (const month of (await read(`${player}/games/archives`)).archives.reverse()) {
    /** @type {{ games: { pgn?: string, end_time: number, rules: string }[] }} */
    const { games } = await read(month);
    for (const { pgn, rules } of games.sort((a, b) => b.end_time - a.end_time)) {
      if (!pgn || !["chess", "chess960"].includes(rules)) continue;
      search.onGame(pgn.trim());
      missing -= 1;
      if (missing === 0) return;
    }
  }
}

/** @param {Search} search */
export async function fetchGames(search) {
  // Only such names exist, and none of them can change the address that it is part of.
  if (!/^[\w-]{1,50}$/.test(search.name))
    throw new Error("A user name has only letters, digits, _ and -.");
  await (search.site === "Lichess" ? fromLichess : fromChessCom)(search).catch((error) => {
    const isBroken = error instanceof TypeError || error instanceof SyntaxError;
    throw isBroken ? new Error(`No whole answer has come from ${search.site}.`) : error;
  });
}
