import { safeLine } from "@baton-handoff/core/internal/redaction";
import { shellLine } from "@baton-handoff/core/internal/system";
import type { Context } from "../context.js";
import { type InspectedSession, inspectSession } from "./inspect.js";
import type { SessionRef } from "./list.js";
import { isFolder, repositoryRoots, sessionContext, worktreeOf } from "./place.js";

export interface SessionInPlace {
  /** In the session's own folder, where that belongs to this repository. */
  context: Context;
  inspected: InspectedSession;
}

/** Reads a session beside the tree that it worked in, which may be another worktree of this repository. */
export async function inspectInPlace(given: Context, ref: SessionRef): Promise<SessionInPlace> {
  const expected = await sessionContext(given, ref);
  const inspected = await inspectSession(expected, ref);
  // Where a session that was named by its file worked is known only now.
  const context =
    inspected.summary.cwd === ref.cwd ? expected : await sessionContext(given, inspected.summary);
  const isSameTree = (await context.project()).root === inspected.tree.root;
  return { context, inspected: isSameTree ? inspected : await inspectSession(context, ref) };
}

/** A warning, with the way on, when the folder that a session worked in no longer exists. */
export async function describeGoneFolder(
  context: Context,
  { summary: { cwd, branch }, tree }: InspectedSession,
): Promise<string[]> {
  if (cwd === undefined || isFolder(cwd)) return [];
  const gone = `The session's folder is gone: ${safeLine(cwd, 500)}. Its files cannot be checked, and the work would go on in ${context.cwd}.`;
  const worktree = worktreeOf(await repositoryRoots(context), cwd);
  const other = worktree === tree.root ? undefined : worktree;
  if (other && isFolder(other))
    return [`${gone} To go on in its worktree, add: ${shellLine(["--cwd", other])}`];
  // Once git has removed a worktree, only its branch shows that the folder was one.
  const mayRestore = tree.git && branch && branch !== tree.identity.branch;
  const restore = mayRestore
    ? ` If it was a worktree, restore it with: ${shellLine(["git", "worktree", "add", "-f", other ?? cwd, branch])}`
    : "";
  return [`${gone} To use another folder, add --cwd.${restore}`];
}
