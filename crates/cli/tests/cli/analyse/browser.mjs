// Drives Debian's own Chromium and Firefox, as a reader at a desk or with a phone.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

// Unlike an import, this looks in NODE_PATH.
const puppeteer = createRequire(import.meta.url)("puppeteer-core");

export const DESKTOP = { width: 1280, height: 800 };
export const PHONE = { width: 390, height: 700, hasTouch: true };
export const SMALL_PHONE = { width: 375, height: 553, hasTouch: true };
export const SIDEWAYS = { width: 700, height: 340, hasTouch: true };

const onPath = (name) => execFileSync("which", [name], { encoding: "utf8" }).trim();

export function launch(browser, isDark) {
  const asRoot = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  const scheme = `--blink-settings=preferredColorScheme=${isDark ? 0 : 1}`;
  const extraPrefsFirefox = { "layout.css.prefers-color-scheme.content-override": isDark ? 0 : 1 };
  return puppeteer.launch(
    browser === "firefox"
      ? { browser, executablePath: onPath("firefox-esr"), extraPrefsFirefox }
      : { executablePath: onPath("chromium"), args: [...asRoot, scheme] },
  );
}

export class Reader {
  static async open(browser, path, screen, address) {
    const reader = new Reader();
    Object.assign(reader, { page: await browser.newPage(), screen, errors: [] });
    reader.page.on("pageerror", (error) => reader.errors.push(error));
    await reader.page.setViewport(screen);
    await reader.page.goto(pathToFileURL(path).href + address);
    await reader.page.waitForSelector("h1");
    return reader;
  }

  async close() {
    await this.page.close();
    assert.deepEqual(this.errors, []);
  }

  /** Lets the page handle what was done. */
  settle() {
    return this.page.evaluate(
      () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
    );
  }

  async texts(selector) {
    const texts = await this.page.$$eval(selector, (all) => all.map((it) => it.textContent));
    return texts.map((text) => text.replaceAll("\u00a0", " "));
  }

  async text(selector) {
    return (await this.texts(selector))[0];
  }

  box(selector) {
    return this.page.$eval(selector, (it) => it.getBoundingClientRect().toJSON());
  }

  async pieces() {
    return (await this.page.$$eval(".piece", (all) => all.map((it) => it.dataset.at))).join(" ");
  }

  async reach(selector) {
    await this.page.$eval(selector, (it) => it.scrollIntoView({ block: "nearest" }));
    await this.settle();
    const { x, y, width, height } = await this.box(selector);
    return [x + width / 2, y + height / 2];
  }

  /** A click, or on a phone a tap. */
  async hitAt(x, y) {
    if (this.screen.hasTouch) await this.page.touchscreen.tap(x, y);
    else await this.page.mouse.click(x, y);
    await this.settle();
  }

  async hit(selector) {
    await this.hitAt(...(await this.reach(selector)));
  }

  /** With White at the bottom. */
  async centreOf([file, rank]) {
    const { x, y, width } = await this.box(".board");
    const [column, row] = ["abcdefgh".indexOf(file), 8 - rank];
    return [x + ((column + 0.5) * width) / 8, y + ((row + 0.5) * width) / 8];
  }

  async hitSquare(square) {
    await this.hitAt(...(await this.centreOf(square)));
  }

  async go(address) {
    await this.page.evaluate((address) => location.assign(address), address);
    await this.settle();
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
    await this.settle();
  }

  async filter(text) {
    await this.page.$eval("input", (it) => it.select());
    await this.page.focus("input");
    await this.page.keyboard.type(text);
    await this.settle();
  }

  /** Waits until an element has this in its text. */
  sees(selector, text) {
    const has = (selector, text) =>
      document.querySelector(selector)?.textContent.replaceAll("\u00a0", " ").includes(text);
    return this.page.waitForFunction(has, {}, selector, text).catch(async () => {
      assert.fail(`${selector} says ${await this.text(selector)}, not ${text}`);
    });
  }

  async reload() {
    await this.page.reload();
    await this.page.waitForSelector("h1");
  }

  async assertOnScreen(selector) {
    const { top, bottom, right } = await this.box(selector);
    const { width, height } = this.screen;
    assert.ok(top > -1 && bottom < height + 1 && right <= width, `${selector}: ${top} to ${bottom}`);
  }
}
