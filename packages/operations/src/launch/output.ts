import type { Socket } from "node:net";
import type { Readable } from "node:stream";

const keptCharacters = 8000;

export interface RelayedOutput {
  /** The start of what has come so far. */
  start: string;
  /** Returns the end of it. A job that still holds the pipe no longer keeps this process alive. */
  finish(): string;
}

/**
 * Copies what a host writes to a stream of this process, and keeps both ends of it. The stream is given by
 * name, as Node makes a pipe non-blocking when it first opens it, also for a host that shares it.
 */
export function relayOutput(source: Readable | null, target?: "stdout" | "stderr"): RelayedOutput {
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
    const stream = target && process[target];
    // A terminal that has been closed must not end Baton with an error before it has ended the host.
    stream?.write(chunk, (error) => error && stream.once("error", () => undefined));
  });
  return relayed;
}
