// Opens pages in a browser that no driver is attached to, and hears what they print.
// Under a driver, Firefox hangs in about one of 30 workers that start another, as uci.js does.

import { once } from "node:events";
import { text } from "node:stream/consumers";
import { launch } from "../../cli/tests/cli/analyse/browser.mjs";
import { Server } from "./server.mjs";

/** How each page must start. */
export const REPORTER = `<!doctype html><script>
  console.log = (...words) => parent.postMessage(words.join(" "), "*");
  onerror = (message) => console.log("uncaught:", message);
  onunhandledrejection = ({ reason }) => onerror(reason);
</script>`;

const FRAME = `<!doctype html><iframe></iframe><script>
  let wanted;
  onmessage = ({ origin, data }) =>
    origin === wanted && fetch("/printed", { method: "POST", body: data });
  (async () => {
    for (;;) {
      const url = await (await fetch("/next")).text();
      [wanted, document.querySelector("iframe").src] = [new URL(url).origin, url];
    }
  })();
</script>`;

export class Runner {
  static async start(name) {
    const [it, server, browser] = [
      new Runner(),
      await Server.start(import.meta.dirname),
      await launch(name),
    ];
    Object.assign(it, { server, process: browser.process() });
    server.answers["/"] = (response) => response.setHeader("content-type", "text/html").end(FRAME);
    server.answers["/printed"] = async (response) => {
      it.onPrinted(await text(response.req));
      response.end();
    };
    it.#awaitFrame();
    await (await browser.newPage()).goto(server.url);
    await browser.disconnect();
    return it;
  }

  #awaitFrame() {
    this.asked = new Promise((resolve) => Object.assign(this.server.answers, { "/next": resolve }));
  }

  /** Opens a page, and waits until its output matches all the patterns. */
  async expect(url, patterns) {
    const response = await this.asked;
    this.#awaitFrame();
    response.end(url);
    let printed = "";
    await new Promise((resolve, reject) => {
      const fail = () => reject(new Error(`only this was printed:\n${printed}`));
      setTimeout(fail, 90_000).unref();
      this.onPrinted = (line) => {
        printed += `${line}\n`;
        if (line.startsWith("uncaught:")) fail();
        else if (patterns.every((pattern) => pattern.test(printed))) resolve();
      };
    });
  }

  async close() {
    this.process.kill();
    await once(this.process, "exit");
    this.server.close();
  }
}
