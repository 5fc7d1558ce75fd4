// A server on this machine for a folder of static files. It also stands in for Lichess and Chess.com.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

export class Server {
  requests = [];
  /** Drops every connection, as a lost network does. */
  isDown = false;
  /** What answers in place of a file: a function of the response, by the request's path. */
  answers = {};

  static async start(folder) {
    const it = new Server();
    it.folder = folder;
    it.http = createServer((request, response) => it.answer(request, response));
    await new Promise((resolve) => it.http.listen(0, "127.0.0.1", resolve));
    it.url = `http://127.0.0.1:${it.http.address().port}`;
    return it;
  }

  async answer(request, response) {
    if (this.isDown) return response.destroy();
    this.requests.push(`${request.method} ${request.url}`);
    const { pathname } = new URL(request.url, this.url);
    if (this.answers[pathname]) return this.answers[pathname](response);
    const path = pathname === "/" ? "/index.html" : pathname;
    let body = await readFile(this.folder + path).catch(() => undefined);
    if (path === "/index.html") {
      body = String(body)
        .replaceAll("https://lichess.org", `${this.url}/lichess`)
        .replaceAll("https://api.chess.com", `${this.url}/chess-com`);
      assert.doesNotMatch(body, /https:/);
    }
    response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(path)] ?? "text/plain" });
    response.end(body);
  }

  close() {
    this.http.close();
    this.http.closeAllConnections();
  }
}
