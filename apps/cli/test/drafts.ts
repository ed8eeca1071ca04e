import type { Scratch } from "@baton-handoff/test-support";
import { expect } from "vitest";

export function draft(title = "Coupon codes", extra = "") {
  return `# ${title}

## Goal
Add coupon codes to the cart, because the shop has a sale next week.

## Constraints
Do not change the price table.

## Next action
Run \`npm test\`, then upper-case the code in lookup().
${extra}`;
}

/** Saves a draft, and returns what `create --json` printed. */
export function create(user: Scratch, text = draft(), args: string[] = [], options = {}) {
  const run = user.baton(["create", "--json", ...args], { input: text, ...options });
  expect(run.status, run.stderr).toBe(0);
  return run.json();
}

export const fakeToken = ["ghp", "_", "aB3dE6gH9".repeat(4)].join("");
