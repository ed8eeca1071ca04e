import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

type Handler = (request: IncomingMessage, body: string, response: ServerResponse) => unknown;

/** Serves HTTP on loopback until the test ends, and returns the origin. A handler's error fails the test. */
export async function serve(handle: Handler): Promise<string> {
  const errors: unknown[] = [];
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => undefined);
    try {
      if (body !== undefined) await handle(request, body, response);
    } catch (error) {
      errors.push(error);
      response.destroy();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
    if (errors.length > 0) throw errors[0];
  });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** Answers with server-sent events, each named after its `type`. */
export function sendEvents(
  response: ServerResponse,
  events: ({ type: string } & Record<string, unknown>)[],
  headers: Record<string, string> = {},
): void {
  response.writeHead(200, { "content-type": "text/event-stream", ...headers });
  response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
}
