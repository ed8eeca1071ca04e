import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { inspect } from "node:util";
import { gzipSync } from "node:zlib";
import { describe, expect, it, onTestFinished } from "vitest";
import { fetchDocument } from "../src/sources/url.js";

async function serve(listener: RequestListener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

const answer = (status: number, headers: Record<string, string>, body: string | Buffer = "") =>
  serve((_, response) => response.writeHead(status, headers).end(body));

describe("fetchDocument", () => {
  it("returns text as it is", async () => {
    expect(await fetchDocument(await answer(200, { "content-type": "text/markdown" }, "# Ü\n<goal>"))).toBe(
      "# Ü\n<goal>",
    );
  });

  it("turns a page into Markdown without its scripts and menus", async () => {
    const page = `<!DOCTYPE html><html><head><title>Site</title><style>p{}</style></head><body><nav>Home</nav>
      <h1>Cart</h1><script>track()</script><h2>Next</h2><ul><li>Fix line_total &amp; <code>a_b</code></li></ul>
      <pre><code># comment</code></pre></body></html>`;
    const text = await fetchDocument(await answer(200, { "content-type": "text/html; charset=utf-8" }, page));
    expect(text).toBe("# Cart\n\n## Next\n\n- Fix line_total & `a_b`\n\n```\n# comment\n```");
  });

  it("sends credentials to the typed origin only", async () => {
    const seen: (string | undefined)[] = [];
    const target = await serve((request, response) => {
      seen.push(request.headers.authorization);
      response.end("text");
    });
    const start = await serve((request, response) => {
      seen.push(request.headers.authorization);
      response.writeHead(302, { location: target }).end();
    });
    expect(await fetchDocument(start.replace("//", "//me:p%40ss@"))).toBe("text");
    expect(seen).toEqual([`Basic ${btoa("me:p@ss")}`, undefined]);
  });

  it.each<[string, RegExp, () => Promise<string>]>([
    ["network", /answered 404/, () => answer(404, {})],
    ["network", /need a login/, () => answer(403, {})],
    ["network", /more than 5 times/, () => answer(302, { location: "/again?sig=hidden" })],
    ["network", /not http or https/, () => answer(302, { location: "data:text/plain,hidden" })],
    ["network", /not text/, () => answer(200, { "content-type": "image/png" }, "x")],
    ["network", /connection was cut/, () => serve((request) => request.socket.destroy())],
    ["not-utf8", /not UTF-8/, () => answer(200, {}, Buffer.from([0x82, 0xa0]))],
    ["empty", /no text/, () => answer(200, { "content-type": "text/html" }, "<script>app()</script>")],
    [
      "too-large",
      /1 MiB/,
      () => answer(200, { "content-encoding": "gzip" }, gzipSync(Buffer.alloc(2 ** 21, "a"))),
    ],
    ["usage", /not a valid/, async () => "http://["],
  ])("gives %s %s, naming no credential or query", async (code, message, start) => {
    const address = `${(await start()).replace("//", "//me:hidden@")}/hidden?sig=hidden`;
    const error = await fetchDocument(address).catch((thrown) => thrown);
    expect(error).toMatchObject({ code, message: expect.stringMatching(message) });
    expect(inspect(error)).not.toContain("hidden");
  });

  it("gives up on a page of unclosed tags", { timeout: 30_000 }, async () => {
    const url = await answer(200, { "content-type": "text/html" }, `${"<div>".repeat(20_000)}text`);
    await expect(fetchDocument(url)).rejects.toMatchObject({ code: "invalid-document" });
  });

  it("gives up on a body that never ends", async () => {
    const url = await serve((_, response) => response.write("start"));
    await expect(fetchDocument(url, { seconds: 0.2 })).rejects.toThrow(/longer than the limit/);
  });
});
