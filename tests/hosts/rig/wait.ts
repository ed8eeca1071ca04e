import { setTimeout as pause } from "node:timers/promises";

/** Generous, because it only matters when a test is about to fail. */
export const patienceMs = 120_000;

type Falsy = undefined | null | false | "" | 0;

/** Polls until `probe` gives something truthy, and returns it. `what` describes the wait if it fails. */
export async function until<T>(
  probe: () => T | Falsy | Promise<T | Falsy>,
  what: string | (() => string),
  timeoutMs = patienceMs,
): Promise<T> {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    const found = await probe();
    if (found) return found;
    if (Date.now() > deadline)
      throw new Error(`Gave up waiting for ${typeof what === "string" ? what : what()}`);
    await pause(100);
  }
}
