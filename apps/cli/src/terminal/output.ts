import { isatty } from "node:tty";
import { styleText } from "node:util";
import { plainText } from "@baton-handoff/core/internal/system";
import { endProgress } from "./progress.js";
import { stderr, stdout, write } from "./write.js";

type Color = "green" | "yellow" | "red" | "dim";

function writeLine(descriptor: number, text: string, color?: Color): void {
  endProgress();
  const isColored = color && isatty(descriptor) && !process.env.NO_COLOR && process.env.TERM !== "dumb";
  const line = plainText(text).replace(/\n$/, "");
  write(descriptor, `${isColored ? styleText(color, line, { validateStream: false }) : line}\n`);
}

/** A line of the result. */
export function print(text: string, color?: Color): void {
  writeLine(stdout, text, color);
}

/** A document, byte for byte, unless a terminal would obey the escapes in it. */
export function printDocument(text: string): void {
  endProgress();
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
