// The examples in the installed package's README, as they are written, under Node and under bundlers.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { REPORTER, Runner } from "./runner.mjs";
import { Server } from "./server.mjs";
import { given } from "./support.mjs";

// Unlike an import, this looks in NODE_PATH.
const tools = createRequire(import.meta.url);
const root = given("KIBITZER_PROJECT");
const readme = readFileSync(`${root}/node_modules/kibitzer/README.md`, "utf8");
const examples = [...readme.matchAll(/^```js\n(.*?)^```/gms)].map((match) => match[1]);

/** What each example prints. */
const EXPECTED = [/^[a-h][1-8][a-h][1-8] .*Allows mate by Qh4#.*2\. g4\?\?/ms, /^bestmove [a-h]/m];
const entries = examples.map((_, index) => `./example-${index}.mjs`);
for (const [index, entry] of entries.entries()) writeFileSync(`${root}/${entry}`, examples[index]);
writeFileSync(`${root}/main.mjs`, entries.map((entry) => `import "${entry}";\n`).join(""));
writeFileSync(`${root}/index.html`, `${REPORTER}<script type="module" src="/main.mjs"></script>`);

const vite = (name) => import(pathToFileURL(tools.resolve(name)));
const viteSettings = (name) => ({ root, logLevel: "warn", cacheDir: `node_modules/.${name}` });

async function viteDev(name) {
  // Vite reads this, and a build sets it for good.
  process.env.NODE_ENV = "development";
  const settings = { ...viteSettings(name), server: { host: "127.0.0.1", port: 0, watch: null } };
  const server = await (await (await vite(name)).createServer(settings)).listen();
  return { url: server.resolvedUrls.local[0], close: () => server.close() };
}

async function viteBuild(name) {
  process.env.NODE_ENV = "production";
  await (await vite(name)).build({ ...viteSettings(name), build: { outDir: name } });
  return Server.start(`${root}/${name}`);
}

async function webpack(mode) {
  const path = `${root}/webpack-${mode}`;
  const settings = { mode, context: root, entry: "./main.mjs", output: { path } };
  const stats = await promisify(tools("webpack"))(settings);
  assert.ok(!stats.hasErrors(), stats.toString());
  writeFileSync(`${path}/index.html`, `${REPORTER}<script src="main.js"></script>`);
  return Server.start(path);
}

const SETUPS = {
  "Vite 7's build": () => viteBuild("vite7"),
  "Vite 8's build": () => viteBuild("vite8"),
  "Vite 7's dev server": () => viteDev("vite7"),
  "Vite 8's dev server": () => viteDev("vite8"),
  "webpack in development": () => webpack("development"),
  "webpack in production": () => webpack("production"),
};
const servers = {};
after(() => Promise.all(Object.values(servers).map((server) => server.close())));

test("the first example runs under Node", () => {
  assert.equal(examples.length, EXPECTED.length);
  const printed = execFileSync(process.execPath, [entries[0]], { cwd: root, encoding: "utf8" });
  assert.match(printed, EXPECTED[0]);
});

for (const name of ["chromium", "firefox"]) {
  test(`the examples run in ${name}`, async (t) => {
    const runner = await Runner.start(name);
    t.after(() => runner.close());
    for (const [setup, start] of Object.entries(SETUPS)) {
      await t.test(setup, async () => {
        servers[setup] ??= await start();
        await runner.expect(servers[setup].url, EXPECTED);
      });
    }
  });
}
