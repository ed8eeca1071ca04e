import {
  BatonError,
  type Handoff,
  type RedactedHandoff,
  type Section,
  type Workspace,
} from "@baton-handoff/core";
import type { Attachment } from "@baton-handoff/core/internal/store";
import {
  askGit,
  isCommitHash,
  listPatchedFiles,
  maxPatchBytes,
  recordChanges,
  type WorkingTree,
} from "@baton-handoff/core/internal/workspace";
import type { Context } from "../context.js";
import { treeAround, verifyLoaded } from "../documents/verify.js";
import { findPatch } from "../saving/apply-patch.js";
import { describeLeftOut, type LeftOut, nameFiles, snapshotWork } from "../saving/patch.js";
import { makePortable } from "../saving/portable.js";
import { filesOfHandoff, relativeFiles } from "../saving/work-files.js";
import { sessionContext } from "../sessions/place.js";
import type { Loaded } from "../sources/load.js";

export interface FileOptions {
  /** Files or folders of the work, besides those that the handoff and its transcripts show. */
  files?: readonly string[];
  /** Send every uncommitted file. */
  allFiles?: boolean;
}

interface Work {
  /** What the receiver is to find: its `head` is a whole hash of a commit that is here. */
  workspace: Workspace;
  attachment?: Attachment;
  files: string[];
  leftOut: LeftOut[];
  warnings: string[];
  /** For the receiver, when the work is not as the handoff describes it. */
  notes: string[];
}

export interface Outgoing extends Work {
  handoff: RedactedHandoff;
}

async function workAsItIs(
  context: Context,
  loaded: Loaded,
  tree: WorkingTree,
  named: string[] | "all",
): Promise<Work> {
  const choice = named === "all" ? named : [...named, ...(await filesOfHandoff(context, loaded, tree))];
  const { changes, oversized, ...packed } = await snapshotWork(context, tree, choice);
  if (oversized.length > 0) {
    throw new BatonError(
      "too-large",
      `Nothing was pushed: the uncommitted work is over the limit of ${maxPatchBytes / 2 ** 20} MiB, because of ${nameFiles(oversized, 10)}. Move that out of the tree, or have git ignore it.`,
    );
  }
  const branch = tree.identity.branch ?? tree.operation?.branch;
  const notes = tree.operation
    ? [`The ${tree.operation.kind} that was under way did not travel: only its files did.`]
    : [];
  return { ...packed, notes, workspace: { ...tree.identity, branch, ...recordChanges(changes) } };
}

/** The recorded commit, with the patch that was saved then, if there is one. */
async function workAsRecorded(
  context: Context,
  { workspace = {} }: Handoff,
  attachment?: Attachment,
): Promise<Work> {
  const top = { cwd: (await context.project()).root, env: context.env };
  const recorded = workspace.head ?? "";
  const head = isCommitHash(recorded)
    ? await askGit(["rev-parse", "--quiet", "--verify", `${recorded}^{commit}`], top)
    : undefined;
  if (recorded && !head) {
    throw new BatonError(
      "conflict",
      "Nothing was pushed: this checkout lacks the handoff's commit. Push from the checkout that it was made in.",
    );
  }
  const files = attachment ? [...new Set(await listPatchedFiles(attachment.content, top))] : [];
  const isLost = !attachment && workspace.fingerprint !== "clean";
  const warnings = [
    isLost
      ? "This checkout is on another branch than the handoff, which has no patch, so its uncommitted work is not sent."
      : "The tree has changed since the handoff was made. What is sent is the work as it was then. To send it as it is now, add --all-files.",
  ];
  const notes = isLost ? ["Its uncommitted work did not travel."] : [];
  return { workspace: { ...workspace, head }, attachment, files, leftOut: [], warnings, notes };
}

async function findWork(
  context: Context,
  loaded: Loaded,
  { files = [], allFiles }: FileOptions,
): Promise<Work> {
  const there = await sessionContext(context, { cwd: loaded.handoff.workspace?.root });
  const tree = await treeAround(there, loaded);
  if (tree.gitProblem) throw new BatonError("git", `Nothing was pushed: ${tree.gitProblem}.`);
  const { differsIn = [], differences } = await verifyLoaded(there, loaded, { here: true, tree });
  if (differsIn.includes("repository")) {
    throw new BatonError("conflict", `Nothing was pushed. ${differences.join(". ")}. Push it from there.`);
  }
  const hasChanged = differsIn.includes("file") || differsIn.includes("commit");
  const patch = findPatch(there, loaded);
  if (hasChanged && !allFiles && files.length === 0 && (patch || differsIn.includes("branch"))) {
    return workAsRecorded(there, loaded.handoff, patch);
  }
  const typedIn = tree.root === (await context.project()).root ? context : there;
  const work = await workAsItIs(
    there,
    loaded,
    tree,
    allFiles ? "all" : relativeFiles(files, typedIn, tree.root),
  );
  if (!hasChanged) return work;
  const warning = "The tree has changed since the handoff was made. What is sent is the work as it is now.";
  const note =
    "The files and commits are those of the moment it was pushed, and had changed since it was written.";
  return { ...work, warnings: [warning, ...work.warnings], notes: [note, ...work.notes] };
}

function describeTransfer({ leftOut, notes }: Work): Section[] {
  const lines = [
    ...notes,
    ...describeLeftOut(leftOut, 10).map((files) => `Left on the sender's machine: ${files}.`),
  ];
  if (lines.length === 0) return [];
  return [
    {
      role: "other",
      heading: "Sent from another machine",
      text: lines.map((line) => `- ${line}`).join("\n"),
    },
  ];
}

/** A handoff as it leaves the machine, with the work that goes with it. `marks` join its frontmatter. */
export async function prepareOutgoing(
  context: Context,
  loaded: Loaded,
  options: FileOptions,
  marks: Handoff["extra"],
): Promise<Outgoing> {
  const work = await findWork(context, loaded, options);
  const { patch: _, ...extra } = loaded.handoff.extra ?? {};
  const handoff: Handoff = {
    ...loaded.handoff,
    workspace: { ...work.workspace, root: loaded.handoff.workspace?.root ?? work.workspace.root },
    extra: { ...extra, ...marks, ...(work.attachment && { patch: work.attachment.name }) },
    sections: [...loaded.handoff.sections, ...describeTransfer(work)],
  };
  return { ...work, handoff: makePortable(handoff, (await context.project()).root, context.env) };
}
