import type { Socket } from "node:net";
import type { Readable, Writable } from "node:stream";

const keptCharacters = 8000;

export interface RelayedOutput {
  /** The start of what has come so far. */
  start: string;
  /** Returns the end of it. A job that still holds the pipe no longer keeps this process alive. */
  finish(): string;
}

/** Copies what a host writes to `target`, and keeps both ends of it. */
export function relayOutput(source: Readable | null, target: Writable | undefined): RelayedOutput {
  let end = "";
  const relayed = {
    start: "",
    finish(): string {
      (source as Socket | null)?.unref();
      return end;
    },
  };
  source?.setEncoding("utf8").on("data", (chunk: string) => {
    relayed.start = (relayed.start + chunk).slice(0, keptCharacters);
    end = (end + chunk).slice(-keptCharacters);
    // A terminal that has been closed must not end Baton with an error before it has ended the host.
    target?.write(chunk, (error) => error && target.once("error", () => undefined));
  });
  return relayed;
}
