// Uses each view of a page. Usage: page.mjs PAGE, with the games that page.rs gives it.

import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { DESKTOP, launch, PHONE, Reader, SIDEWAYS, SMALL_PHONE } from "./browser.mjs";

const BOTH = [DESKTOP, PHONE];
const NUMBERS = ".games tbody td:first-child";
const CURRENT = ".moves > [aria-current] b";

/** Opens the exercise in whose game this was played. */
async function openExercise(it, played) {
  for (let number = 1; ; number += 1) {
    await it.go(`#exercises/${number}`);
    await it.sees("h1", `Exercise ${number} of`);
    if ((await it.text("[role=status]")).includes(`The game went ${played}.`)) return;
  }
}

/** The screens, the address to open, and what must hold there. */
const CASES = {
  "the index starts with the players, counts errors and sorts": [BOTH, "#games", async (it) => {
    await it.assertOnScreen(".players");
    assert.equal(await it.text(".games tr:nth-child(2) td.blunder"), "0\u2009:\u20091");
    await it.hit(".games th:nth-child(3) button");
    assert.equal(await it.text(NUMBERS), "5");
    await it.press("Enter");
    assert.equal(await it.text(NUMBERS), "6");
    await it.reload();
    assert.equal(await it.text(NUMBERS), "6");
  }],

  "a player's row leads to charts, and they to the costliest move": [BOTH, "#games?q=smith", async (it) => {
    await it.hit(".players tbody td:nth-child(2)");
    await it.sees("h1", "Smith, John");
    assert.equal((await it.texts(".trend circle")).length, 2);
    assert.ok((await it.box(".bar .blunder")).width > 10);
    assert.ok((await it.texts(".insights td")).includes("Mate"));
    await it.hit(".insights li a");
    await it.sees(".verdict h2", "is a blunder");
  }],

  "the filter takes the starts of words, in any order, without accents": [BOTH, "#games", async (it) => {
    for (const [words, games] of [["Li", ["3", "6", "7", "8"]], ["小明", ["6"]], ["jose", ["2"]], ["zzz", []], ["John Smith", ["2", "5"]]]) {
      await it.filter(words);
      assert.deepEqual(await it.texts(NUMBERS), games, words);
      assert.equal(await it.text("[role=status]"), games.length ? undefined : "No game matches.");
    }
    await it.reload();
    assert.deepEqual(await it.texts(NUMBERS), ["2", "5"]);
    await it.hit(NUMBERS);
    await it.sees("h1", "Capablanca");
    await it.hit("nav a:last-child");
    await it.sees("h1", "Abel");
    await it.hit('nav a[href="#games"]');
    assert.equal((await it.texts(NUMBERS)).length, 52);
  }],

  "going back to all games keeps the place": [BOTH, "#games", async (it) => {
    const row = ".games tr:nth-child(35) td";
    const place = await it.reach(row);
    await it.hitAt(...place);
    await it.sees("h1", "Player 25");
    await it.hit("nav a:nth-child(2)");
    await it.sees("h1", "52 games");
    const { y, height } = await it.box(row);
    assert.ok(Math.abs(y + height / 2 - place[1]) < 2);
  }],

  "the panel shows all of a long comment and every line": [BOTH, "#10/1", async (it) => {
    const [panel, last] = [await it.box(".verdict"), await it.box(".verdict .line:last-child")];
    assert.ok((await it.box("blockquote")).height > 200 && last.bottom <= panel.bottom);
    assert.ok(await it.page.$eval(".verdict", (it) => it.scrollHeight <= it.clientHeight));
  }],

  "a double click opens one move, and hovering selects none": [[DESKTOP], "#1", async (it) => {
    const place = await it.reach('.moves [data-focus="21"]');
    await it.page.mouse.click(...place, { count: 2 });
    assert.match(await it.text(CURRENT), /^Bxb5/);
    await it.page.mouse.move(...(await it.reach('.moves [data-focus="19"]')));
    const color = (selector) => it.page.$eval(selector, (it) => getComputedStyle(it).backgroundColor);
    assert.notEqual(await color('.moves [data-focus="19"]'), await color(".moves [aria-current]"));
  }],

  "the list has the game's own notes, and the losses": [BOTH, "#2", async (it) => {
    assert.deepEqual(await it.texts(".moves q"), ["!", "⩲"]);
    assert.deepEqual(await it.texts(".own button"), ["1… c5", "2. Nf3", "d6", "2. c3!?"]);
    assert.match(await it.text(".moves .worst"), /^Nf6\?\?−\d+% worst/);
    await it.hit(".branch button");
    assert.match(await it.pieces(), /c5p c3P$/);
  }],

  "arrows are moves of the position shown": [[DESKTOP], "#2/6", async (it) => {
    const arrows = (kind) => it.page.$$eval(kind, (all) => all.map((it) => it.dataset.squares));
    assert.deepEqual(await arrows(".arrow"), ["h5f7"]);
    await it.sees(".why", "Allows mate by Qxf7#.");
    await it.press("b");
    assert.deepEqual(await arrows(".arrow.worse"), ["g8f6"]);
    assert.ok((await it.pieces()).includes((await arrows(".arrow.better"))[0].slice(0, 2)));
  }],

  "a check at the start, stalemate and Chess960 are shown": [[DESKTOP], "#3", async (it) => {
    assert.equal((await it.texts(".check")).length, 1);
    await it.press("End");
    await it.sees(".why", "The game ends by stalemate.");
    await it.hit("nav a:last-child");
    await it.sees("header p", "Chess960");
  }],

  "the better line has a score, an address and a way out": [BOTH, "#2/6", async (it) => {
    const inGame = await it.pieces();
    await it.hit(".verdict .line button");
    const score = await it.text(".bottom output");
    assert.equal(await it.text(".verdict .line small"), `Better line (${score})`);
    await it.hit('[title^="Back"]');
    await it.hit('[title^="Back"]');
    await it.sees(".bottom", "Better line");
    await it.press("ArrowRight", "ArrowRight");
    const inLine = await it.pieces();
    await it.page.waitForFunction(() => location.hash === "#2/6/b/2");
    await it.reload();
    assert.equal(await it.pieces(), inLine);
    await it.hit(".leave");
    assert.equal(await it.pieces(), inGame);
  }],

  "a scroll from the graph keeps the move, and a tap finds a dot": [[PHONE], "#1/3", async (it) => {
    const [x, y] = await it.reach(".graph");
    await it.page.touchscreen.touchStart(x, y);
    for (const by of [20, 60, 100]) await it.page.touchscreen.touchMove(x, y - by);
    await it.page.touchscreen.touchEnd();
    await it.settle();
    assert.equal(await it.text(CURRENT), "Nf3");
    await it.reload();
    const dot = await it.reach(".dot");
    await it.hitAt(dot[0] - 13, dot[1]);
    assert.match(await it.text(CURRENT), /\?/);
  }],

  "a tapped move leaves the board in sight": [[PHONE, SIDEWAYS], "#1", async (it) => {
    await it.hit('.moves [data-focus="33"]');
    assert.equal(await it.text(CURRENT), "Rd8#");
    await it.assertOnScreen(".board");
    assert.ok(await it.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  }],

  "the keys are listed, and the focus stays": [[DESKTOP], "#2/6", async (it) => {
    const focused = () => it.page.evaluate(() => document.activeElement.tagName);
    assert.ok((await it.texts(".keys span")).includes("bbetter line"));
    await it.page.focus(".verdict .line button");
    await it.press("Enter");
    assert.equal(await focused(), "BUTTON");
    await it.press("Escape", "ArrowLeft");
    assert.equal(await focused(), "SECTION");
  }],

  "a selected move of each kind can be read": [[DESKTOP], "#2/6", async (it) => {
    const luminance = (color) =>
      color
        .match(/\d+/g)
        .map((part) => ((part / 255 + 0.055) / 1.055) ** 2.4)
        .reduce((sum, part, index) => sum + part * [0.2126, 0.7152, 0.0722][index], 0.05);
    for (const kind of ["inaccuracy", "mistake", "blunder"]) {
      const colors = await it.page.$eval(".moves [aria-current]", (it, kind) => {
        it.className = kind;
        return [getComputedStyle(it).backgroundColor, getComputedStyle(it.firstChild).color];
      }, kind);
      const [low, high] = colors.map(luminance).sort();
      assert.ok(high / low >= 4.5, `${kind}: ${high / low}`);
    }
  }],

  "an exercise answers moves on the board": [BOTH, "#games", async (it) => {
    await openExercise(it, "1. h3");
    for (const square of ["g2", "g3"]) await it.hitSquare(square);
    await it.sees("[role=status]", "g3 is not it.");
    for (const square of ["c7", "c8"]) await it.hitSquare(square);
    const knight = (await it.texts("[role=status] button")).indexOf("c8=N+");
    await it.hit(`[role=status] button:nth-child(${knight + 1})`);
    await it.sees("[role=status]", "Right: 1. c8=N+");
    await it.page.type("input", "na7\n");
    await it.sees("[role=status]", "2. Nxa7.");
  }],

  "a hint leaves the move to be made, which may be typed in any long form": [BOTH, "#games", async (it) => {
    await openExercise(it, "1. Kh1");
    await it.hit(".task .controls button");
    await it.sees("[role=status]", "Move the piece on h5.");
    for (const square of ["h5", "e8"]) await it.hitSquare(square);
    await it.sees("[role=status]", "Right: 1. Qe8#");
    for (const text of ["Qh5-e8", "Qh5e8", "Qhe8", "q5e8#"]) {
      await it.hit(".task .controls button:last-child");
      await it.page.type("input", `${text}\n`);
      await it.sees("[role=status]", "Right: 1. Qe8#");
    }
  }],

  "a piece that is picked up can still be dragged": [[DESKTOP], "#games", async (it) => {
    await openExercise(it, "1. Kh1");
    await it.hitSquare("h5");
    await it.page.mouse.down();
    await it.page.mouse.move(...(await it.centreOf("e8")));
    await it.page.mouse.up();
    await it.sees("[role=status]", "Right: 1. Qe8#");
  }],

  "a king castles to its square or onto its rook": [[DESKTOP], "#games", async (it) => {
    await openExercise(it, "1. a3");
    for (const target of ["c1", "a1"]) {
      await it.hit(".task .controls button:last-child");
      for (const square of ["e1", target]) await it.hitSquare(square);
      await it.sees("[role=status]", "Right: 1. O-O-O+");
    }
  }],

  "a solution can be stepped through, and is not counted as solved": [BOTH, "#games", async (it) => {
    await it.page.evaluate(() => localStorage.clear());
    await openExercise(it, "1. h3");
    await it.hit(".task .controls button:nth-child(2)");
    assert.match(await it.pieces(), /a7q.*c8N/);
    await it.hit(".step:nth-of-type(3)");
    assert.match(await it.pieces(), /a7N/);
    await it.press("ArrowLeft", "ArrowLeft", "ArrowLeft");
    assert.match(await it.pieces(), /c7P/);
    assert.equal(await it.text(".tally"), "0 solved");
  }],

  "the page opens on the first exercise that is not solved": [[DESKTOP], "#games", async (it) => {
    await it.page.evaluate(() => localStorage.clear());
    await it.go("#exercises");
    await it.hit(".task .controls button:nth-child(2)");
    const solution = (await it.texts(".step")).filter((_, index) => index % 2 === 0);
    await it.reload();
    for (const move of solution) await it.page.type("input", `${move.split(" ").at(-1)}\n`);
    await it.sees(".tally", "✓ 1 solved");
    await it.page.evaluate(() => history.replaceState(null, "", location.pathname));
    await it.reload();
    await it.sees("h1", "Exercise 2 of");
    assert.equal(await it.text(".tally"), "1 solved");
  }],

  "a player's view has the index's figures, and leads to just their games": [BOTH, "#games?q=chao", async (it) => {
    const [name, games, results, accuracy, acpl] = await it.texts(".players tbody td");
    assert.deepEqual([name, games], ["Li, Chao", "3"]);
    await it.hit(".players tbody a");
    assert.deepEqual((await it.texts(".figures b")).slice(0, 3), [accuracy, acpl, results]);
    await it.sees(".key.blunder", "2 blunders");
    await it.hit("nav a");
    assert.deepEqual(await it.texts(NUMBERS), ["3", "7", "8"]);
    await it.hit(".games th.blunder button");
    assert.deepEqual(await it.texts(".games td.blunder"), ["1", "1", "0"]);
    await it.hit(".games th:nth-child(5) button");
    const accuracies = (await it.texts(".games td:nth-child(5)")).map(Number.parseFloat);
    assert.ok(accuracies[0] >= accuracies[1] && accuracies[1] >= accuracies[2] && accuracies[0] > accuracies[2]);
    await it.go("#7?player=Li, Chao");
    assert.equal(await it.text(".bottom bdi"), "chao li");
  }],

  "sorting keeps the rows that were asked for": [[DESKTOP], "#games", async (it) => {
    await it.hit(".players .more");
    const count = (await it.texts(".players tbody tr")).length;
    await it.hit(".players th:nth-child(2) button");
    assert.ok(count > 40);
    assert.equal((await it.texts(".players tbody tr")).length, count);
  }],

  "an address that names nothing says so": [[DESKTOP], "#99/3", async (it) => {
    await it.sees("h1", "This review has no game 99");
    await it.go("#player/<b>");
    await it.sees("h1", "This review has no player <b>");
    await it.go("#exercises/99");
    await it.sees("h1", "This review has no exercise 99");
  }],

  "names stay whole in a narrow index": [[SMALL_PHONE], "#games?q=Nepomniachtchi", async (it) => {
    const lines = (name) => {
      const range = new Range();
      range.setStart(name.firstChild, 0);
      range.setEnd(name.firstChild, "Nepomniachtchi".length);
      return new Set([...range.getClientRects()].map((box) => box.top)).size;
    };
    assert.equal(await it.page.$eval(".games .name bdi", lines), 1);
    assert.ok(await it.page.$eval(".games .card", (it) => it.scrollWidth <= it.clientWidth));
  }],

  "each side has a worst move, and a flipped board stays so": [[DESKTOP], "#6", async (it) => {
    assert.equal((await it.texts(".moves .worst")).length, 2);
    await it.press("f", "ArrowRight");
    await it.page.waitForFunction(() => location.hash === "#6/1");
    await it.reload();
    assert.equal(await it.text(".bottom bdi"), "王小明");
  }],

  "the badge of castling in Chess960 is on the king": [[DESKTOP], "#9/1", async (it) => {
    const [badge, [x, y]] = [await it.box(".badge"), await it.centreOf("c1")];
    assert.match(await it.pieces(), /c1K/);
    const side = (await it.box(".board")).width / 8;
    assert.ok(Math.abs(badge.x - x) < side / 2 && Math.abs(badge.bottom - y) < side / 2);
  }],

  "a hole leads to its move in a variation, which has a verdict and a better line": [BOTH, "#50", async (it) => {
    const holes = await it.texts(".holes b");
    assert.deepEqual(holes.slice(0, 2), ["1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6??", "1. e4 e5 2. Nf3 Qh4??"]);
    assert.equal(await it.text(".own .blunder"), "3… Nf6??");
    await it.hit(".holes button");
    await it.assertOnScreen(".board");
    assert.match(await it.text(".verdict h2"), /^3… Nf6\?\? is a blunder/);
    await it.sees(".why", "Allows mate by Qxf7#.");
    const inVariation = await it.pieces();
    await it.hit(".verdict .line button");
    await it.sees(".bottom", "Better line");
    const inLine = await it.pieces();
    assert.ok(inLine.includes("h5Q") && !inLine.includes("f6n"));
    await it.page.waitForFunction(() => /-b\/\d+$/.test(location.hash));
    await it.reload();
    assert.equal(await it.pieces(), inLine);
    await it.hit(".leave");
    assert.equal(await it.pieces(), inVariation);
  }],

  "a player's view names the errors that recur": [[DESKTOP], "#player/Repeater", async (it) => {
    assert.match(await it.text(".recurring li"), /^1\. e4 e5 2\. Nf3 Qh4 in 2 games\. Better is 2\.\.\. /);
    await it.hit(".recurring a");
    await it.sees(".verdict h2", "2… Qh4?? is a blunder");
  }],

  "a sacrifice that is the only move stands out": [[DESKTOP], "#52/1", async (it) => {
    await it.sees(".verdict h2", "1. Qe8+!! is brilliant");
    assert.deepEqual(await it.texts(".moves .brilliant b, .badge.brilliant"), ["!!", "Qe8+!!"]);
    assert.equal((await it.texts(".dot.brilliant")).length, 1);
  }],

  "following the better line moves nothing in the panel": [BOTH, "#2/6", async (it) => {
    const move = ".verdict .line button:nth-of-type(3)";
    const [why, box] = [await it.text(".why"), await it.box(move)];
    await it.hit(move);
    await it.sees(".bottom", "Better line");
    assert.deepEqual([await it.text(".why"), await it.box(move)], [why, box]);
  }],

  "the board, the verdict and the better line are in view together": [[SMALL_PHONE, PHONE], "#1", async (it) => {
    const inView = async () => {
      for (const part of [".board", ".controls", ".verdict h2", ".why", ".verdict .line"])
        await it.assertOnScreen(part);
    };
    for (const game of [1, 2, 6]) {
      await it.go(`#${game}`);
      for (const _ of await it.texts(".dot")) {
        await it.hit('[title^="Next error"]');
        await it.sees(".verdict .line", "Better line");
        await inView();
        await it.hit(".verdict .line button:last-child");
        await inView();
      }
    }
    await it.hit(".moves .worst");
    await inView();
    assert.ok((await it.box(".board")).width > 280);
    const flash = await it.page.$eval(".board", (it) => getComputedStyle(it).webkitTapHighlightColor);
    // Firefox has no such flash.
    assert.equal(flash ?? "rgba(0, 0, 0, 0)", "rgba(0, 0, 0, 0)");
  }],
};

for (const [name, isDark] of [["chromium", false], ["firefox", true]]) {
  describe(name, () => {
    let browser;
    before(async () => {
      browser = await launch(name, isDark);
    });
    after(() => browser.close());
    for (const [title, [screens, address, check]] of Object.entries(CASES)) {
      for (const screen of screens) {
        test(`${title}, ${screen.width} wide`, async () => {
          const reader = await Reader.open(browser, process.argv[2], screen, address);
          const media = () => matchMedia("(prefers-color-scheme: dark)").matches;
          assert.equal(await reader.page.evaluate(media), isDark);
          await check(reader);
          await reader.close();
        });
      }
    }
  });
}
