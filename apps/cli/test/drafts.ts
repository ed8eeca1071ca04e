import type { Scratch } from "@baton-handoff/test-support";
import { draft } from "@baton-handoff/test-support/draft";
import { expect } from "vitest";

export { draft, fakeToken } from "@baton-handoff/test-support/draft";

/** Saves a draft, and returns what `create --json` printed. */
export function create(user: Scratch, text = draft(), args: string[] = [], options = {}) {
  const run = user.baton(["create", "--json", ...args], { input: text, ...options });
  expect(run.status, run.stderr).toBe(0);
  return run.json();
}
