import { writeSync } from "node:fs";
import { systemCode } from "@baton-handoff/core/internal/system";

export const stdout = 1;
export const stderr = 2;

/** Writes straight to the descriptor: inside Codex's sandbox, Node's own streams can lose piped output. */
export function write(descriptor: number, text: string): void {
  let rest = Buffer.from(text);
  while (rest.length > 0) {
    try {
      rest = rest.subarray(writeSync(descriptor, rest));
    } catch (error) {
      // The reader has seen enough, as `head` does.
      if (systemCode(error) === "EPIPE") return;
      if (systemCode(error) !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
    }
  }
}
