// Times the site from choosing a game of 40 moves to its first verdicts, on a first visit each round.
// Usage: NODE_PATH=.ci/web/node_modules node benches/tools/first_verdicts.mjs SITE PGN

import { readFileSync } from "node:fs";
import { DESKTOP, launch } from "../../crates/cli/tests/cli/analyse/browser.mjs";
import { Server } from "../../crates/wasm/tests/server.mjs";

const [site, file] = process.argv.slice(2);
const hasFortyMoves = (pgn) => / 40\. /.test(pgn) && !/ 41\. /.test(pgn);
const games = readFileSync(file, "utf8")
  .split(/^(?=\[Event )/m)
  .filter(hasFortyMoves)
  .slice(0, 5);
if (games.length === 0) throw new Error(`${file} has no game of 40 moves`);

const server = await Server.start(site);
for (const name of ["chromium", "firefox"]) {
  const [browser, seconds] = [await launch(name), []];
  for (const pgn of games) {
    server.answers["/lichess/api/games/user/player"] = (response) => response.end(pgn);
    const context = await browser.createBrowserContext();
    const page = await context.newPage();
    await page.setViewport(DESKTOP);
    await page.goto(server.url);
    await page.type("[name=player]", "player\n");
    await page.waitForSelector("[name=chosen]", { visible: true });
    const started = performance.now();
    await page.click("[name=chosen]");
    await page.waitForSelector(".moves button", { visible: true });
    seconds.push(((performance.now() - started) / 1000).toFixed(2));
    await context.close();
  }
  console.log(`${name}: ${seconds.join(" ")} seconds`);
  await browser.close();
}
server.close();
