import type { Scratch } from "@baton-handoff/test-support";
import { libraryFor } from "@baton-handoff/test-support/library";

export const draft = (extra = "") => `# Coupon codes

## Goal
Add coupon codes to the cart, because the shop has a sale next week.

## Next action
Run \`npm test\`, then upper-case the code in lookup().
${extra}`;

/** Stores a capture, and returns its id and its file's text. */
export async function capture(user: Scratch, session?: string, options = {}) {
  const { id, path } = await libraryFor(user).capture({ session, ...options });
  return { id: id as string, text: user.read(path) };
}

/** What `pass --print` shows. */
export async function printed(user: Scratch, host: string, options = {}) {
  return (await libraryFor(user).pass({ host, print: true, ...options })).text as string;
}

export async function recalled(user: Scratch, id: string, ...keywords: string[]) {
  const { passages } = await libraryFor(user).recall(id, keywords);
  return passages.map(({ text }) => text).join("\n");
}
