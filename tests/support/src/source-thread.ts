import { libraryFor } from "./library.js";
import { scratch } from "./scratch.js";
import { standInCodex } from "./stand-in-codex.js";

export const sourceId = "01a2ae4f-0000-7000-8000-000000000001";
export const draft =
  "# Fix the totals\n\nThe cart ignores quantities.\n\n## Next action\nMultiply by the quantity.\n";

/** A user with a stand-in Codex, whose source thread has an active Goal and has saved a handoff. */
export async function sourceThreadWithHandoff(state: Parameters<typeof standInCodex>[1] = {}, text = draft) {
  const user = scratch();
  const source = { id: sourceId, cwd: user.cwd, texts: [], goal: { status: "active" } };
  const codex = standInCodex(user, { threads: [source], ...state });
  const baton = libraryFor(user);
  const id = (await baton.create({ draft: { text }, session: sourceId })).id ?? "";
  const handoff = (options = {}, env = {}) => baton.with({ env }).freshThread({ source: id, ...options });
  const made = () => codex.state().threads.slice(1);
  return { user, baton, codex, id, handoff, made, source, sourceNow: () => codex.state().threads[0] };
}
