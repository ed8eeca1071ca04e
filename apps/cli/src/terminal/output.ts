import { writeSync } from "node:fs";
import { isatty } from "node:tty";
import { systemCode } from "@baton-handoff/core/internal/system";
import { plainText } from "@baton-handoff/core/internal/text";
import picocolors from "picocolors";

const stdout = 1;
const stderr = 2;
const progressAfterMs = 1000;

type Color = "green" | "yellow" | "red" | "dim";

let shownPercent: number | undefined;

/** Writes straight to the descriptor: inside Codex's sandbox, Node's own streams can lose piped output. */
function write(descriptor: number, text: string): void {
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

function clearProgress(): void {
  if (shownPercent !== undefined) write(stderr, `\r${" ".repeat(20)}\r`);
  shownPercent = undefined;
}

function writeLine(descriptor: number, text: string, color?: Color): void {
  clearProgress();
  const colors = picocolors.createColors(
    isatty(descriptor) && !process.env.NO_COLOR && process.env.TERM !== "dumb",
  );
  const line = plainText(text).replace(/\n$/, "");
  write(descriptor, `${color ? colors[color](line) : line}\n`);
}

/** A line of the result. */
export function print(text: string, color?: Color): void {
  writeLine(stdout, text, color);
}

/** A document, byte for byte, unless a terminal would obey the escapes in it. */
export function printDocument(text: string): void {
  clearProgress();
  write(stdout, isatty(stdout) ? plainText(text) : text);
}

export function printJson(value: unknown): void {
  printDocument(`${JSON.stringify(value, null, 2)}\n`);
}

/** A line that is not the result. */
export function tell(text: string, color?: Color): void {
  writeLine(stderr, text, color);
}

export function warn(warnings: readonly string[]): void {
  for (const warning of warnings) tell(`warning: ${warning}`, "yellow");
}

export function showProgress(share: number): void {
  const percent = Math.floor(share * 100);
  if (percent === shownPercent || performance.now() < progressAfterMs || !isatty(stderr)) return;
  shownPercent = percent;
  write(stderr, `\rReading… ${percent}%`);
}
