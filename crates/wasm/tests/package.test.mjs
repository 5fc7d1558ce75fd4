// The npm package under Node, as installed in a project of its own.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { analysed, given, NODES, native, START, signature, twentyGames } from "./support.mjs";

const installed = createRequire(`${given("KIBITZER_PROJECT")}/`);
const { Engine, present, review, UciEngine } = await import(
  pathToFileURL(installed.resolve("kibitzer"))
);

const withoutTimes = (text) => text.replace(/ (nps|time) \d+/g, "");

test("the signature is the native one", async () => {
  assert.equal((await new Engine().bench()).nodes, signature());
});

test("a review has the native bytes", async () => {
  const [pgn, counts] = [twentyGames(), []];
  const onProgress = (...count) => counts.push(count);
  const result = await review(pgn, { nodes: NODES, workers: 2, onProgress });
  assert.equal(await result.present("jsonl"), analysed(pgn, "jsonl"));
  const positions = result.games.flatMap((game) => game.positions).length;
  assert.deepEqual([result.games.length, counts.at(-1)], [20, [positions, positions]]);
});

test("files as people save them are read, and bad games are named", async () => {
  const pgn = '[White "Réti"]\r\n\r\n1. Nf3 {sharp} (1. e4) d5 *\r\n\r\n1. e9 *\r\n\r\n1. d4 *';
  const marked = Buffer.from(`\ufeff${pgn}`, "utf16le");
  for (const source of [pgn, Buffer.from(pgn, "latin1"), marked, gzipSync(pgn)]) {
    const { games, problems } = await review(source, { nodes: 10 });
    assert.deepEqual(problems, ['line 5: game 2: "e9" is not a move']);
    assert.deepEqual([games[0].tags.White, games[1].game], ["Réti", 3]);
  }
  const good = `${pgn.replace("e9", "e4")}\r\n\r\n% the end\r\n`;
  const result = await review(good, { nodes: 100 });
  for (const format of ["html", "pgn", "csv", "text"])
    assert.equal(await result.present(format), analysed(good, format, 100), format);
  assert.deepEqual((await review("")).problems, ["no games"]);
  await assert.rejects(result.present("doc"), /"doc" is not one of/);
  await assert.rejects(review(good, { node: 5 }), /unknown field `node`/);
});

test("a search reports progress, and survives bad input and cancelling", async () => {
  const [engine, cancel, depths] = [new Engine(), new AbortController(), []];
  const options = { moves: ["f3", "e7e5", "g4"], depth: 4, multipv: 2 };
  const first = await engine.search(START, {
    ...options,
    onProgress: (it) => depths.push(it.depth),
  });
  assert.deepEqual([first.best, first.score, depths], ["d8h4", { mate: 1 }, [1, 2, 3, 4]]);
  assert.equal(first.alternatives.length, 1);

  await assert.rejects(engine.search("8/8 w", { nodes: 1 }), /invalid FEN/);
  await assert.rejects(engine.search(START, { moves: ["e5"] }), /move 1: e5 is not a legal move/);
  const onProgress = ({ depth }) => depth > 3 && cancel.abort();
  await assert.rejects(engine.search(START, { signal: cancel.signal, onProgress }), {
    name: "AbortError",
  });
  assert.equal((await engine.search(START, options)).nodes, first.nodes);
  assert.ok((await engine.search(START, { milliseconds: 100 / 3 })).best);
  await assert.rejects(engine.search(START, { milliseconds: Number.NaN }), RangeError);

  const endless = engine.search(START);
  await assert.rejects(engine.search(START, { signal: cancel.signal }), { name: "AbortError" });
  engine.close();
  await assert.rejects(endless, /closed/);
});

test("variations are judged as by the program", async () => {
  const pgn = "1. e4 e5 (1... f6 2. d4 g5 (2... e6) 3. Qh5#) 2. Nf3 *";
  const result = await review(pgn, { nodes: NODES, variations: true });
  assert.equal(result.games[0].holes[0].line, "1. e4 f6 2. d4 g5");
  for (const format of ["jsonl", "pgn", "html"]) {
    const flags = ["--variations", `--nodes=${NODES}`, `--format=${format}`];
    assert.equal(await result.present(format), native(["analyse", "-", ...flags], pgn));
  }
});

test("a move, a threat and a diagram are those of the program's board", async () => {
  const [engine, moves] = [new Engine(), ["e4", "e5", "Bc4", "Nc6", "Qh5"]];
  const board = (...words) => native(["board", ...moves, ...words]);
  const expected = JSON.parse(board("Nf6", "--nodes=5000", "--format=jsonl"));
  const verdict = await engine.judge(START, "Nf6", { moves, nodes: 5000 });
  assert.deepEqual(
    [verdict.judgement, verdict.why, verdict.refutation.san, verdict.after],
    ["blunder", expected.last_move.why, "4. Qxf7#", { mate: -1 }],
  );
  assert.ok(verdict.better.san.startsWith(expected.last_move.better));
  const threat = await engine.threat(START, { moves, nodes: 5000 });
  assert.deepEqual([threat.text, threat.line.best], ["Threatens mate by Qxf7#.", "h5f7"]);
  assert.equal(await engine.threat(START, { nodes: 5000 }), null);

  const arrows = [
    { from: "g7", to: "g6" },
    { from: "f7", color: "red" },
  ];
  assert.deepEqual(await engine.diagram(START, { moves, flip: true, arrows }), {
    text: board("--bare", "--flip"),
    svg: board("--bare", "--flip", "--format=svg", "--draw=g7g6:green", "--draw=f7:red"),
  });
  assert.equal(await engine.san(START, ["e2e4", "c7c5", "Nf3"]), "1. e4 c5 2. Nf3");
  assert.deepEqual(await engine.evaluate([START]), [{ cp: Number(native(["eval"], START)) }]);
  const { source, san } = await engine.search("k7/8/1K6/8/8/8/8/7R w - - 0 9", { depth: 2 });
  assert.deepEqual([source, san], ["table", "9. Rh8#"]);
  assert.equal((await engine.search(START, { depth: 2 })).source, "search");

  await assert.rejects(engine.judge(START, "e5"), /e5/);
  await assert.rejects(engine.judge(START, "e4", { nodes: 0 }), /nonzero/);
  await assert.rejects(engine.evaluate([START, "?"]), /position 2: /);
  await assert.rejects(engine.diagram(START, { arrows: [{ from: "i9" }] }), /square/);
  await assert.rejects(engine.diagram(START, { arrows: [{ from: "a1", color: "<" }] }), /green/);
});

test("a review can be cancelled", async () => {
  const cancel = new AbortController();
  const options = {
    nodes: 1e9,
    signal: cancel.signal,
    onProgress: () => setTimeout(() => cancel.abort()),
  };
  await assert.rejects(review("1. e4 e5 *", options), { name: "AbortError" });
});

test("a review goes on from the games that a cancelled one has finished", async () => {
  const [pgn, cancel, finished] = ["1. e4 e5 *\n\n1. e9 *\n\n1. d4 *", new AbortController(), []];
  const onGame = (report) => finished.push(report) && cancel.abort();
  const cancelled = review(pgn, { nodes: NODES, workers: 1, onGame, signal: cancel.signal });
  await assert.rejects(cancelled, { name: "AbortError" });
  assert.equal(await present(finished, "html"), analysed("1. e4 e5 *", "html"));

  const events = [];
  const result = await review(pgn, {
    nodes: NODES,
    finished,
    onRead: (games, problems) => events.push(`${games} games, ${problems.length} bad`),
    onProgress: (done, total) => events.push(`${done}/${total}`),
    onGame: (report) => events.push(`game ${report.game}`),
  });
  assert.deepEqual(events, ["2 games, 1 bad", "3/5", "4/5", "5/5", "game 3"]);
  const whole = await review(pgn, { nodes: NODES });
  assert.equal(await result.present("jsonl"), await whole.present("jsonl"));

  for (const [other, nodes] of [
    ["1. c4 *", NODES],
    [pgn, NODES + 1],
  ]) {
    const [resumed, anew] = [
      await review(other, { nodes, finished }),
      await review(other, { nodes }),
    ];
    assert.deepEqual(resumed.games, anew.games);
  }
  assert.deepEqual((await review(pgn, { nodes: NODES - 1, finished })).games[0], finished[0]);
});

test("another network loads from bytes", async () => {
  const path = `${given("KIBITZER_NETS")}/nn-37f18f62d772.nnue`;
  const network = readFileSync(path);
  const expected = native(["bench", "--depth", "5", "--net", path]).match(/(\d+) nodes/)[1];
  assert.equal((await new Engine({ network }).bench(5)).nodes, Number(expected));
  await assert.rejects(new Engine({ network: network.subarray(0, 999) }).bench(1), /truncated/);
});

test("uci.js answers as the native program does", () => {
  const input =
    "isready\nsetoption name MultiPV value 2\nposition startpos moves e2e4\ngo nodes 3000\nfoo\nd\n";
  const run = (program, args) => execFileSync(program, args, { input, encoding: "utf8" });
  const ours = run(process.execPath, [installed.resolve("kibitzer/uci.js")]);
  assert.equal(withoutTimes(ours), withoutTimes(run(given("KIBITZER_PROGRAM"), [])));
});

test("stop and isready act during a search, and the state outlives it", async () => {
  const lines = [];
  let wake = () => {};
  const engine = new UciEngine((line) => wake(lines.push(line)));
  const until = async (commands, pattern) => {
    lines.length = 0;
    for (const command of commands) engine.send(command);
    while (!lines.some((line) => pattern.test(line)))
      await new Promise((resolve) => {
        wake = resolve;
      });
    return lines.join("\n");
  };
  assert.doesNotMatch(await until(["uci"], /^uciok/), /EvalFile|SyzygyPath|Ponder/);
  const setup = ["setoption name UCI_ShowWDL value true", "position startpos moves e2e4"];
  await until([...setup, "setoption name UCI_ShowWDL value x", "go infinite"], /^info depth 5/);
  await until(["isready"], /^readyok/);
  await until(["stop"], /^bestmove [a-h][78]/);
  assert.match(await until(["go depth 2"], /^bestmove [a-h][78]/), / wdl /);
  await until(["go infinite", "stop"], /^bestmove [a-h][78]/);

  const mated = "position startpos moves f2f3 e7e5 g2g4 d8h4";
  assert.doesNotMatch(await until([mated, "go infinite"], /score mate 0/), /bestmove/);
  await until(["stop"], /^bestmove \(none\)/);
  await engine.close();
});
