import type { Scratch } from "@baton-handoff/test-support";
import { draft } from "@baton-handoff/test-support/draft";
import { libraryFor } from "@baton-handoff/test-support/library";
import type { CreateOptions } from "../src/index.js";

export { draft, fakeToken } from "@baton-handoff/test-support/draft";

type Options = Partial<CreateOptions> & { text?: string; cwd?: string; env?: Scratch["env"] };

/** Saves a draft as this user. */
export async function create(
  user: Scratch,
  { text = draft(), cwd = user.cwd, env, ...options }: Options = {},
) {
  const saved = await libraryFor(user, { cwd, env }).create({ draft: { text }, ...options });
  return saved as typeof saved & { id: string; path: string; text: string };
}
