import type { Env } from "@baton-handoff/core";

/** How long Baton waits for Codex, in milliseconds. */
export interface Limits {
  /** For the app-server to start, and then for each answer. */
  answerMs: number;
  /** For a model's turn. */
  turnMs: number;
  /** For the app-server to exit by itself before it is killed. */
  exitMs: number;
}

/** `BATON_CODEX_TIMEOUT` is the wait for one answer, in seconds. The other limits follow it. */
export function limitsFrom(env: Env): Limits {
  const seconds = Number(env.BATON_CODEX_TIMEOUT);
  const answerMs = Math.min(seconds > 0 ? seconds : 20, 3600) * 1000;
  return { answerMs, turnMs: answerMs * 9, exitMs: answerMs / 4 };
}
