import { isatty } from "node:tty";
import { stderr, write } from "./write.js";

const quietMs = 1000;

let timer: NodeJS.Timeout | undefined;
let percent: number | undefined;
let shown = "";

function draw(from = quietMs): void {
  const elapsed = performance.now();
  const text =
    percent === undefined
      ? `Working…${elapsed < quietMs ? "" : ` ${Math.floor(elapsed / 1000)} s`}`
      : `Reading… ${percent}%`;
  if (!timer || elapsed < from || text === shown) return;
  write(stderr, `\r${text.padEnd(shown.length)}`);
  shown = text;
}

/** On a terminal, shows a line of progress from the process's first second until `endProgress`. */
export function startProgress(): void {
  if (isatty(stderr)) timer = setInterval(() => draw(), 250).unref();
}

/** Work that never lets a timer run reports here, with the share that is done. */
export function reportProgress(share: number): void {
  percent = share < 0.98 ? Math.floor(share * 100) : undefined;
  draw();
}

/** For long work that can neither let a timer run nor report: shows the line at once. */
export function announceProgress(): void {
  draw(0);
}

/** Call before anything else uses the terminal. */
export function endProgress(): void {
  if (shown) write(stderr, `\r${" ".repeat(shown.length)}\r`);
  clearInterval(timer);
  timer = undefined;
  shown = "";
}
