import type { Socket } from "node:net";
import { createInterface } from "node:readline";
import { Duplex } from "node:stream";
import type { CodexProcess } from "./process.js";

/** Whole messages to and from an app-server. */
export interface Channel {
  send(message: string): void;
  onMessage(listener: (message: string) => void): void;
}

/** A private app-server speaks one JSON object a line. */
export function lineChannel({ stdin, stdout }: CodexProcess): Channel {
  return {
    send: (message) => void stdin.write(`${message}\n`),
    onMessage: (listener) => void createInterface({ input: stdout }).on("line", listener),
  };
}

/** The daemon speaks WebSocket, whose bytes `codex app-server proxy` relays. Undefined when none is running. */
export async function daemonChannel({ stdin, stdout, ended }: CodexProcess): Promise<Channel | undefined> {
  const { WebSocket } = await import("ws");
  const relay = Duplex.from({ readable: stdout, writable: stdin });
  // The address only fills in the handshake's Host header: every byte goes through the relay.
  const socket = new WebSocket("ws://localhost/", {
    createConnection: () => relay as Socket,
    perMessageDeflate: false,
  });
  const opened = await new Promise<boolean>((resolve) => {
    socket.on("open", () => resolve(true)).on("error", () => resolve(false));
    ended.then(() => resolve(false));
  });
  if (!opened) return undefined;
  return {
    send: (message) => socket.send(message),
    onMessage: (listener) => void socket.on("message", (data) => listener(String(data))),
  };
}
