// The site in browsers, served as plain files. KIBITZER_SHOTS names a folder for screenshots.

import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { DESKTOP, launch, SMALL_PHONE } from "../../cli/tests/cli/analyse/browser.mjs";
import { Server } from "./server.mjs";
import { analysed, given, NODES, signature, twentyGames } from "./support.mjs";

const MATE = "1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0";
const [site, downloads] = [given("KIBITZER_SITE"), mkdtempSync(`${tmpdir()}/kibitzer-`)];
const [chromium, firefox] = [await launch("chromium"), await launch("firefox", true)];
after(async () => {
  await Promise.all([chromium.close(), firefox.close()]);
  rmSync(downloads, { recursive: true });
});

/** A first visit, to a server of its own. It must end without an uncaught error. */
async function visit(t, screen, browser = chromium) {
  const downloadBehavior = { policy: "allow", downloadPath: downloads };
  const context = await browser.createBrowserContext(
    browser === chromium ? { downloadBehavior } : {},
  );
  const [page, server] = [await context.newPage(), await Server.start(site)];
  Object.assign(page, { server, errors: [], logged: [] });
  t.after(async () => {
    await context.close();
    server.close();
    assert.deepEqual(page.errors, []);
  });
  page.setDefaultTimeout(120_000);
  page.on("pageerror", (error) => page.errors.push(error));
  page.on("console", (it) => it.type() === "error" && page.logged.push(it.text()));
  await page.setViewport(screen);
  await page.goto(server.url);
  return page;
}

const gameOf = (white, black, moves = MATE) =>
  `[Event "Casual"]\n[White "${white}"]\n[Black "${black}"]\n[Result "1-0"]\n\n${moves}\n\n`;

const texts = (page, selector) => page.$$eval(selector, (all) => all.map((it) => it.textContent));

const sees = (page, selector, words) =>
  page.waitForFunction(
    (selector, words) => document.querySelector(selector)?.textContent.includes(words),
    {},
    selector,
    words,
  );

const follow = (page, selector) => Promise.all([page.waitForNavigation(), page.click(selector)]);

const isInView = async (page, selector) =>
  (await page.$(selector)).isIntersectingViewport({ threshold: 0.99 });

async function paste(page, pgn, nodes) {
  await page.select("[name=nodes]", String(nodes));
  await page.type("textarea", pgn);
  await page.click("[name=review]");
}

async function search(page, site, name) {
  await page.select("[name=site]", `${page.server.url}/${site}`);
  await page.$eval("[name=player]", (it) => it.select());
  await page.focus("[name=player]");
  await page.keyboard.type(`${name}\n`);
  await page.waitForSelector("[name=search]:enabled");
}

const text = (page, selector) =>
  page.$eval(selector, (it) => it.textContent.replaceAll("\u00a0", " "));

const shoot = (page, name) =>
  process.env.KIBITZER_SHOTS &&
  page.screenshot({ path: `${process.env.KIBITZER_SHOTS}/${name}.png` });

const drop = (page, name, content) =>
  page.evaluate(
    (name, content) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([content], name));
      const event = new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true });
      document.body.dispatchEvent(event);
    },
    name,
    content,
  );

async function centreOf(page, [file, rank]) {
  const { x, y, width } = await (await page.waitForSelector(".board.ready")).boundingBox();
  return [x + ((file.charCodeAt(0) - 96.5) * width) / 8, y + ((8.5 - rank) * width) / 8];
}

async function play(page, squares) {
  for (const square of squares.split(" ")) {
    const [x, y] = await centreOf(page, square);
    await (page.viewport().hasTouch ? page.touchscreen.tap(x, y) : page.mouse.click(x, y));
  }
}

async function swipe(page, from, to) {
  const [[x, start], [, end]] = [await centreOf(page, from), await centreOf(page, to)];
  await page.touchscreen.touchStart(x, start);
  for (const part of [0.3, 0.6, 1])
    await page.touchscreen.touchMove(x, start + part * (end - start));
  await page.touchscreen.touchEnd();
}

async function download(page, format) {
  const path = `${downloads}/review.${format}`;
  await page.click(`[data-format=${format}]`);
  for (let tries = 0; ; tries += 1) {
    const content = await readFile(path, "utf8").catch(() => "");
    if (content || tries > 600) return rmSync(path) ?? content;
    await sleep(100);
  }
}

test("the site's own classes are not those of the review page", () => {
  const classes = (file) => readFileSync(`${site}/${file}`, "utf8").match(/(?<=^ *)\.[\w-]+/gm);
  const sheets = readdirSync(`${site}/page`).filter((file) => file.endsWith(".css"));
  const taken = sheets.flatMap((file) => classes(`page/${file}`));
  assert.ok(taken.includes(".bar"));
  assert.deepEqual(
    classes("site.css").filter((name) => taken.includes(name)),
    [],
  );
});

for (const [name, screen] of Object.entries({ desktop: DESKTOP, phone: SMALL_PHONE })) {
  test(`on a ${name}: drop a file, play a move and save the review`, async (t) => {
    const [page, pgn] = [await visit(t, screen), readFileSync(`${site}/opera.pgn`, "utf8")];
    await page.select("[name=nodes]", "7500");
    await shoot(page, `${name}-start`);
    await drop(page, "opera.pgn", pgn);
    await page.waitForSelector("[data-state=done]");
    assert.match(await text(page, "main h1"), /Morphy/);

    await play(page, "e2 e4");
    assert.match(await text(page, ".verdict h2"), /^1\. e4 is a book move/);
    await shoot(page, `${name}-review`);
    await play(page, "f7 f6");
    await play(page, "d2 d4");
    await play(page, "g7 g5");
    await sees(page, ".verdict h2", "g5?? is a blunder");
    assert.match(await text(page, ".verdict"), /Allows mate by Qh5#.*Better line.*Your line1… f6/);
    for (const part of [".board", ".why", ".verdict .line"])
      assert.ok(await isInView(page, part), part);
    await shoot(page, `${name}-own-move`);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), screen.width);
    assert.ok((await page.$eval(".gauge", (it) => it.getAttribute("style"))).match(/: (9\d|100)%/));
    await page.click(".verdict .line button");
    await sees(page, ".bottom", "Better line");
    await page.click(".leave");
    await sees(page, ".bottom", "Your line");
    await page.click(".leave");
    assert.match(await text(page, ".verdict h2"), /^1\. e4/);

    await page.click('[title^="Next error"]');
    await shoot(page, `${name}-error`);
    for (const part of [".toolbar", ".board", ".why", ".verdict .line"])
      assert.ok(await isInView(page, part), part);

    assert.equal(await download(page, "html"), analysed(pgn, "html", 7500));
    assert.deepEqual(page.logged, []);
    assert.deepEqual(
      page.server.requests.filter((it) => !/^GET [\w/.-]+$/.test(it)),
      [],
    );
  });
}

test("a bad game gets the command line's message, and another can be tried, with its variations", async (t) => {
  const page = await visit(t, DESKTOP);
  await drop(page, "<b>.pgn", "1. e9 *");
  await page.waitForSelector(".problems p");
  assert.equal(await text(page, ".problems"), '<b>.pgn: line 1: game 1: "e9" is not a move');
  await page.waitForSelector("textarea", { visible: true });
  assert.equal(await (await page.$(".past")).isVisible(), false);
  await page.click("[name=variations]");
  await paste(page, "1. e4 e5 2. Nf3 (2. Ba6)", 7500);
  await sees(page, ".holes b", "1. e4 e5 2. Ba6??");
  assert.deepEqual([await text(page, ".problems"), page.logged], ["", []]);
});

test("a first review is shown, and sharpened under the reader's own line", async (t) => {
  const [page, pgn] = [await visit(t, DESKTOP), MATE];
  await paste(page, pgn, 500_000);
  await page.waitForSelector(".board");
  await page.click("[name=stop]");
  await page.waitForSelector("[data-state=stopped]");
  await page.reload();
  await page.waitForSelector("[data-state=stopped]");
  assert.equal(await text(page, "[role=status]"), "Stopped");
  assert.match(await text(page, ".moves .blunder"), /^Nf6/);
  assert.equal(await download(page, "pgn"), analysed(pgn, "pgn", 2500));

  await play(page, "a2 a3");
  const first = await text(page, "footer");
  await page.click("[name=resume]");
  await shoot(page, "sharpening");
  await page.waitForSelector("[data-state=done]");
  const { positions } = JSON.parse(analysed(pgn, "jsonl", 500_000));
  assert.notEqual(await text(page, "footer"), first);
  assert.equal(Number(await text(page, ".moves small")), -positions[1].score.cp / 100);
  assert.match(await text(page, ".verdict"), /Your line.*1\. a3/);
});

for (const [name, browser] of Object.entries({ chromium, firefox })) {
  test(`in ${name}: from a name to a review, which goes on after a reload`, async (t) => {
    const page = await visit(t, SMALL_PHONE, browser);
    // The reload comes after the short game is sharpened, and well before the long one is.
    const long = readFileSync(`${site}/opera.pgn`, "utf8").split("\n\n")[1].trim();
    const games = [
      gameOf("Ann", "<b>", "1. e4 1-0"),
      gameOf("Cy", "Ann"),
      gameOf("Dee", "Ann", long),
    ];
    const variant = gameOf("Ann", "Eve").replace("[White", '[Variant "Atomic"]\n[White');
    page.server.answers["/lichess/api/games/user/ann"] = (it) => it.end(variant + games.join("\n"));
    await search(page, "lichess", "ann");
    assert.deepEqual(await texts(page, ".found bdi"), ["Ann – <b>", "Cy – Ann", "Dee – Ann"]);
    await page.click(".found li:last-child input");
    await shoot(page, `${name}-found`);
    assert.equal(await text(page, "[name=chosen]"), "Review 2 games");
    await page.click("[name=chosen]");
    await sees(page, "[role=status]", "Sharpening: 1 of 2");

    assert.deepEqual(page.errors, []);
    await page.reload();
    // Now and then Firefox reports a worker whose loading the reload cuts short.
    if (browser === firefox)
      page.errors = page.errors.filter((it) => !it.message.includes("A ServiceWorker intercepted"));
    await sees(page, "[role=status]", "Sharpening: 1 of 2");
    await sees(page, "main h1", "2 games of Ann");
    await shoot(page, `${name}-going-on`);
    await page.waitForSelector("[data-state=done]");
    await page.click(".games tr:last-child a");
    await sees(page, ".bottom", "Ann");
    if (browser === chromium)
      assert.equal(await download(page, "pgn"), analysed(games[0] + games[2], "pgn", 48_000));
  });
}

test("Chess.com's months are read from the latest, on its own host alone", async (t) => {
  const page = await visit(t, DESKTOP);
  const [{ url, answers }, other] = [page.server, await Server.start(site)];
  t.after(() => other.close());
  const json = (value) => (response) => response.end(JSON.stringify(value));
  const entry = (time) => ({ pgn: gameOf("Ann", time), end_time: time, rules: "chess" });
  const archives = [`${other.url}/march`, `${url}/april`, `${url}/may`];
  answers["/chess-com/pub/player/ann/games/archives"] = json({ archives });
  answers["/april"] = json({ games: [entry(1), { rules: "bughouse", end_time: 2 }] });
  answers["/may"] = (response) => {
    answers["/may"] = json({ games: [entry(3), entry(4)] });
    response.writeHead(429, { "retry-after": 1 }).end();
  };
  await Promise.all([
    sees(page, ".searching", "again in 1 second"),
    search(page, "chess-com", "Ann"),
  ]);
  assert.deepEqual(await texts(page, ".found bdi"), ["Ann – 4", "Ann – 3", "Ann – 1"]);
  assert.equal(await text(page, ".problems"), "Chess.com has named an address on another site.");
  assert.deepEqual(other.requests, []);
});

test("a search says what went wrong, on the screen, and keeps the games that came", async (t) => {
  const page = await visit(t, SMALL_PHONE);
  const { answers, requests } = page.server;
  answers["/lichess/api/games/user/new"] = (response) => response.end();
  answers["/lichess/api/games/user/cut"] = (response) => {
    response.write(`${gameOf("cut", "Ann")}[Event "`);
    setTimeout(() => response.destroy(), 500);
  };
  for (const [name, message, games] of [
    ["nobody", "Lichess has no player nobody.", 0],
    ["new", "new has no games of chess on Lichess.", 0],
    ["../x", "A user name has only letters, digits, _ and -.", 0],
    ["cut", "No whole answer has come from Lichess.", 1],
  ]) {
    await search(page, "lichess", name);
    assert.equal(await text(page, ".problems"), message);
    assert.equal((await texts(page, ".found li")).length, games);
    assert.ok(await isInView(page, ".problems"));
  }
  await shoot(page, "problem");
  assert.equal(requests.filter((it) => it.includes("/lichess/")).length, 3);
});

test("once loaded it works offline, and keeps text and reviews until they are removed", async (t) => {
  const page = await visit(t, DESKTOP);
  await page.waitForFunction(async () => navigator.serviceWorker.controller && caches.match("./"));
  page.server.isDown = true;
  await page.type("textarea", gameOf("Ann", "Bo"));
  await page.reload();
  await paste(page, "", 7500);
  await page.waitForSelector("[data-state=done]");
  const address = page.url();

  await follow(page, ".toolbar a");
  await sees(page, ".past a", "Ann – Bo");
  await shoot(page, "past");
  assert.equal(await page.$eval("textarea", (it) => it.value), gameOf("Ann", "Bo"));
  await follow(page, ".past a");
  await sees(page, ".moves .blunder", "Nf6");
  await follow(page, ".toolbar a");
  await (await page.waitForSelector(".past button")).click();
  await page.waitForSelector(".past[hidden]");
  await page.goto(address);
  await sees(page, ".problems", "This browser does not hold that review.");
});

test("without its stored files, a lost connection costs no game and shows none twice", async (t) => {
  const page = await visit(t, DESKTOP);
  await page.setBypassServiceWorker(true);
  await page.select("[name=nodes]", "500000");
  await drop(page, "two.pgn", gameOf("Ann", "Bo").repeat(2));
  await sees(page, "main h1", "2 games");
  await page.click("[name=stop]");
  await page.waitForSelector("[data-state=stopped]");
  page.server.isDown = true;
  await page.click("[name=resume]");
  await page.waitForSelector("[data-state=stopped] ~ .problems p");
  page.server.isDown = false;
  await page.click("[name=resume]");
  await sees(page, "[role=status]", "Sharpening");
  assert.deepEqual(await texts(page, ".games td:first-child, .problems p"), ["1", "2"]);
});

test("a file that is dropped on a review opens, and its problems are folded away", async (t) => {
  const page = await visit(t, DESKTOP);
  await paste(page, "1. e4", 7500);
  await page.waitForSelector(".board");
  const pgn = gameOf("Ann", "Bo").repeat(2) + '[Variant "Atomic"]\n\n1. e4 *\n\n'.repeat(40);
  await Promise.all([page.waitForNavigation(), drop(page, "mixed.pgn", pgn)]);
  await page.waitForSelector("[data-state=done]");
  await shoot(page, "folded");
  assert.equal(await text(page, ".problems summary"), "39 more");
  assert.ok(await isInView(page, ".games tr:last-child"));
  assert.equal((await download(page, "pgn")).split("Atomic").length, 41);
  await page.goBack();
  await sees(page, ".moves", "e4");
});

test("a chosen file waits for the other choices, such as its notation", async (t) => {
  const [page, path] = [await visit(t, SMALL_PHONE), `${downloads}/german.pgn`];
  writeFileSync(path, "1. Sf3 Sf6 *");
  await (await page.$("[name=file]")).uploadFile(path);
  await page.select("[name=nodes]", "7500");
  await page.click("[name=review]");
  await sees(page, ".problems", "unless the notation is German");
  await page.waitForSelector(".intake", { visible: true });
  assert.ok(await isInView(page, ".problems"));
  assert.equal(await text(page, "option[value=de]"), "German");

  const offered = await page.$$eval("[name=language] option", (all) => all.map((it) => it.value));
  const known = await page.evaluate(async () => {
    const { review } = await import("/kibitzer/index.js");
    return review("", { language: "?" }).catch((error) => error.message.split("languages ")[1]);
  });
  assert.deepEqual(offered.sort(), known.split(", ").sort());

  await page.select("[name=language]", "de");
  await page.$eval("[name=review]", (it) => it.scrollIntoView({ block: "center" }));
  await page.click("[name=review]");
  await sees(page, ".moves", "Nf3");
  await sees(page, "footer", "7500");

  // A finger on an empty square scrolls, and one on a piece moves it.
  await page.waitForSelector(".board.ready");
  await swipe(page, "a2", "a4");
  await sees(page, ".verdict", "Your line");
  assert.equal(await page.evaluate(() => scrollY), 0);
  await swipe(page, "e3", "e6");
  await page.waitForFunction(() => scrollY > 0);
});

test("Chromium gives the native signature and review", async (t) => {
  const pgn = twentyGames();
  const found = await (await visit(t, DESKTOP)).evaluate(
    async (pgn, nodes) => {
      const { Engine, review } = await import("/kibitzer/index.js");
      const lines = await (await review(pgn, { nodes })).present("jsonl");
      return [(await new Engine().bench()).nodes, lines];
    },
    pgn,
    NODES,
  );
  assert.deepEqual(found, [signature(), analysed(pgn, "jsonl")]);
});

test("uci.js works as a classic worker or a module, and a search needs no AbortSignal.any", async (t) => {
  const found = await (await visit(t, DESKTOP)).evaluate(async () => {
    const bestmove = (options) =>
      new Promise((resolve, reject) => {
        const worker = new Worker("/kibitzer/uci.js", options);
        worker.onerror = ({ message }) => reject(new Error(message));
        worker.onmessage = ({ data }) => {
          if (data.startsWith("info depth 3")) worker.postMessage("stop");
          if (data.startsWith("bestmove")) resolve(data);
        };
        worker.postMessage("position startpos moves f2f3 e7e5 g2g4");
        worker.postMessage("go infinite");
      });
    delete AbortSignal.any;
    const engine = new (await import("/kibitzer/index.js")).Engine();
    const fen = "k7/8/1K6/8/8/8/8/7R w - - 0 1";
    const cancel = new AbortController();
    const endless = engine.search(fen, { signal: cancel.signal, onProgress: () => cancel.abort() });
    const cancelled = await endless.catch((error) => error.name);
    return [
      await bestmove(),
      await bestmove({ type: "module" }),
      cancelled,
      (await engine.search(fen, { depth: 2 })).best,
    ];
  });
  assert.deepEqual(found, ["bestmove d8h4", "bestmove d8h4", "AbortError", "h1h8"]);
});
