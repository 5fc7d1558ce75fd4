// The site in Chromium, served as plain files. KIBITZER_SHOTS names a folder for screenshots.

import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname } from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { DESKTOP, launch, PHONE } from "../../cli/tests/cli/analyse/browser.mjs";
import { analysed, given, NODES, signature, twentyGames } from "./support.mjs";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };
const [site, requests] = [given("KIBITZER_SITE"), []];
const server = createServer(async (request, response) => {
  requests.push(`${request.method} ${request.url}`);
  const path = request.url === "/" ? "/index.html" : request.url;
  const body = await readFile(site + path).catch(() => undefined);
  response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(path)] ?? "text/plain" });
  response.end(body);
});
await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
const [browser, downloads] = [await launch("chromium"), mkdtempSync(`${tmpdir()}/kibitzer-`)];
after(async () => {
  await browser.close();
  server.close();
  rmSync(downloads, { recursive: true });
});

async function visit(screen) {
  const downloadBehavior = { policy: "allow", downloadPath: downloads };
  const page = await (await browser.createBrowserContext({ downloadBehavior })).newPage();
  page.setDefaultTimeout(180_000);
  page.errors = [];
  page.on("pageerror", (error) => page.errors.push(error));
  page.on("console", (it) => it.type() === "error" && page.errors.push(it.text()));
  await page.setViewport(screen);
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  return page;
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
      document.querySelector(".drop").dispatchEvent(event);
    },
    name,
    content,
  );

async function play(page, squares) {
  const box = await (await page.waitForSelector(".board.ready")).boundingBox();
  for (const [file, rank] of squares.split(" ")) {
    const x = box.x + ((file.charCodeAt(0) - 96.5) * box.width) / 8;
    const y = box.y + ((8.5 - rank) * box.height) / 8;
    await (page.viewport().hasTouch ? page.touchscreen.tap(x, y) : page.mouse.click(x, y));
  }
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

for (const [name, screen] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
  test(`on a ${name}: drop a file, play a move and save the review`, async () => {
    const [page, pgn] = [await visit(screen), readFileSync(`${site}/opera.pgn`, "utf8")];
    await page.select("select", "7500");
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
    await page.waitForSelector(".answer button");
    assert.match(await text(page, ".verdict"), /Your line#1.*1… f6.*g5The engine answers3\. Qh5#$/);
    await shoot(page, `${name}-own-move`);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), screen.width);
    assert.equal(await (await page.$(".gauge")).isVisible(), false);
    await page.click(".leave");
    assert.equal(await (await page.$(".gauge")).isVisible(), true);
    assert.match(await text(page, ".verdict h2"), /^1\. e4/);

    assert.equal(await download(page, "html"), analysed(pgn, "html", 7500));
    assert.deepEqual(page.errors, []);
    assert.deepEqual(
      requests.filter((it) => !/^GET [\w/.-]+$/.test(it)),
      [],
    );
  });
}

test("a bad game gets the command line's message, and another can be tried", async () => {
  const page = await visit(DESKTOP);
  await drop(page, "<b>.pgn", "1. e9 *");
  await page.waitForSelector(".problems li");
  assert.equal(await text(page, ".problems"), '<b>.pgn: line 1: game 1: "e9" is not a move');
  await page.waitForSelector("textarea", { visible: true });
  await page.type("textarea", "1. d4 d5 2. c4");
  await page.click(".primary");
  await page.waitForSelector(".board");
  assert.deepEqual([await text(page, ".problems"), page.errors], ["", []]);
});

test("a first review is shown, and sharpened under the reader's own line", async () => {
  const [page, pgn] = [await visit(DESKTOP), "1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7#"];
  await page.select("select", "500000");
  await page.type("textarea", pgn);
  await page.click(".primary");
  await page.waitForSelector(".board");
  await page.click("[name=stop]");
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
  assert.deepEqual(page.errors, []);
});

test("Chromium gives the native signature and review, and uci.js works as a worker", async () => {
  const pgn = twentyGames();
  const found = await (await visit(DESKTOP)).evaluate(
    async (pgn, nodes) => {
      const { Engine, review } = await import("/kibitzer/index.js");
      const worker = new Worker("/kibitzer/uci.js", { type: "module" });
      const bestmove = await new Promise((resolve) => {
        worker.onmessage = ({ data }) => {
          if (data.startsWith("info depth 3")) worker.postMessage("stop");
          if (data.startsWith("bestmove")) resolve(data);
        };
        worker.postMessage("position startpos moves f2f3 e7e5 g2g4");
        worker.postMessage("go infinite");
      });
      const lines = await (await review(pgn, { nodes })).present("jsonl");
      return [bestmove, (await new Engine().bench()).nodes, lines];
    },
    pgn,
    NODES,
  );
  assert.deepEqual(found, ["bestmove d8h4", signature(), analysed(pgn, "jsonl")]);
});
