import { dirname, resolve } from "node:path";
import { safeLine } from "@baton-handoff/core/internal/redaction";
import { type Verification, verifyWorkspace, type WorkingTree } from "@baton-handoff/core/internal/workspace";
import type { Context } from "../context.js";
import { findPulled } from "../remote/pulled-worktree.js";
import { currentTree } from "../sessions/inspect.js";
import { type Loaded, loadSource } from "../sources/load.js";
import type { SourceInput } from "../sources/read.js";

export interface VerifyOptions {
  /** Accept another checkout of the same repository. */
  here?: boolean;
}

/** The tree here. A handoff that lies in it, and its patch, are no part of the work that it describes. */
export function treeAround(context: Context, { handoff, path }: Loaded): Promise<WorkingTree> {
  const patch = handoff.extra?.patch;
  return currentTree(context, [
    path,
    path && typeof patch === "string" ? resolve(dirname(path), patch) : undefined,
  ]);
}

/** `tree` spares a second reading of what `treeAround` gave. */
export async function verifyLoaded(
  context: Context,
  loaded: Loaded,
  { here, tree }: VerifyOptions & { tree?: WorkingTree },
): Promise<Verification> {
  const { handoff, stored } = loaded;
  const current = tree ?? (await treeAround(context, loaded));
  const options = { env: context.env, here };
  const verification = await verifyWorkspace(handoff, current, options);
  if (
    !stored ||
    !verification.differsIn?.includes("branch") ||
    (await findPulled(context))?.id !== stored.id
  ) {
    return verification;
  }
  // A worktree that was made for the handoff cannot have the recorded branch where that name is taken.
  const workspace = { ...handoff.workspace, branch: current.identity.branch };
  const onAnyBranch = await verifyWorkspace({ ...handoff, workspace }, current, options);
  const note = `This worktree was made for the handoff, which was on ${safeLine(handoff.workspace?.branch ?? "no branch")}.`;
  return { ...onAnyBranch, notes: [...onAnyBranch.notes, note] };
}

export async function verify(
  context: Context,
  source: SourceInput,
  options: VerifyOptions = {},
): Promise<Verification> {
  return verifyLoaded(context, await loadSource(context, source), options);
}
