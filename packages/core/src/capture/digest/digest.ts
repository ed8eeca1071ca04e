import type { ReadOptions, Sessions } from "../../adapter/sessions.js";
import { BatonError } from "../../system/index.js";
import { Fold } from "./fold.js";
import type { SessionDigest } from "./types.js";

/** Reads a transcript once, and keeps what a capture may need of it. */
export async function digestSession(
  sessions: Sessions,
  path: string,
  options: Omit<ReadOptions, "onEvent">,
): Promise<SessionDigest> {
  const fold = new Fold();
  const digest = fold.finish(
    await sessions.read(path, { ...options, skim: true, onEvent: (event) => fold.add(event) }),
  );
  if (digest.turns.length === 0 && digest.parents.length === 0 && !digest.summary && !digest.handingOffAt) {
    throw new BatonError(
      "no-turns",
      `${path} holds no turn by the user, so there is nothing to hand off. Choose another session from \`baton sessions\`.`,
    );
  }
  return digest;
}
