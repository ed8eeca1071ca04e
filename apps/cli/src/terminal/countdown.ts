import { setTimeout as pause } from "node:timers/promises";
import { stderr, write } from "./write.js";

/** The user may be in mid-word when the host ends, and those keys are no answer. */
const settleMs = 400;

/**
 * Shows a line with the seconds that are left, and gives the value of the first of `keys` that is pressed.
 * Undefined when the time runs out, or `signal` aborts.
 */
export async function countDown<Value>(
  seconds: number,
  line: (left: number) => string,
  keys: Readonly<Record<string, Value>>,
  signal: AbortSignal,
): Promise<Value | undefined> {
  const { stdin } = process;
  const answered = new AbortController();
  const abort = (): void => answered.abort();
  let answer: Value | undefined;
  const onKey = (typed: Buffer): void => {
    answer ??= keys[typed.toString().toLowerCase().charAt(0)];
    if (answer !== undefined) abort();
  };
  signal.addEventListener("abort", abort, { signal: answered.signal });
  stdin.on("error", abort).setRawMode(true).resume();
  try {
    await pause(settleMs, undefined, { signal: answered.signal });
    stdin.on("data", onKey);
    for (let left = seconds; left > 0; left--) {
      write(stderr, `\r${line(left)}\x1b[K`);
      await pause(1000, undefined, { signal: answered.signal });
    }
  } catch {
    // A key was pressed, or the terminal has gone.
  }
  abort();
  // A reader that is left open would take half of the next host's keys.
  stdin.off("data", onKey).setRawMode(false).pause();
  try {
    write(stderr, "\r\x1b[K");
  } catch {
    // The terminal has gone.
  }
  return answer;
}
