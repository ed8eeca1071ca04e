import type { Scratch } from "@baton-handoff/test-support";
import { libraryFor } from "@baton-handoff/test-support/library";
import type { CreateOptions } from "../src/index.js";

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

type Options = Partial<CreateOptions> & { text?: string; cwd?: string; env?: Scratch["env"] };

/** Saves a draft as this user. */
export async function create(
  user: Scratch,
  { text = draft(), cwd = user.cwd, env, ...options }: Options = {},
) {
  const saved = await libraryFor(user, { cwd, env }).create({ draft: { text }, ...options });
  return saved as typeof saved & { id: string; path: string; text: string };
}

export const fakeToken = ["ghp", "_", "aB3dE6gH9".repeat(4)].join("");
