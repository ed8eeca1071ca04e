import { existsSync } from "node:fs";
import type { Handoff } from "@baton-handoff/core";
import {
  describeTree,
  listCommits,
  type Verification,
  verifyWorkspace,
} from "@baton-handoff/core/internal/workspace";
import type { Context } from "../context.js";
import { loadSafetyCapture } from "../saving/safety.js";
import type { InspectedSession } from "../sessions/inspect.js";

export interface Drift {
  verification: Verification;
  /** Whether the pass waits for the user's consent. */
  stops: boolean;
}

const branchSwitch = /.*\bgit (switch|checkout)((?: -[\w-]+)*) ([\w./][\w./-]*)/s;

/** The session's safety capture, unless the session went on to change the tree after it. */
async function lastSnapshot(
  context: Context,
  { summary, tree, facts }: InspectedSession,
): Promise<Handoff | undefined> {
  const { handoff: safety, warnings } = await loadSafetyCapture(context, summary.id);
  warnings.forEach(context.warn);
  if (!safety) return undefined;
  const [taken, ended] = [Date.parse(safety.createdAt), Date.parse(summary.updatedAt)];
  if (taken >= ended) return safety;
  const workedOn = tree.changes.some(({ modifiedAt }) => modifiedAt > taken && modifiedAt <= ended);
  const committed =
    facts.commits?.length && (await listCommits(context, safety.createdAt, summary.updatedAt)).length;
  return workedOn || committed ? undefined : safety;
}

/**
 * The branch and commit that the transcript last shows. A host that records a commit does so, and its branch,
 * only where the session began. Since then the agent may have switched, or been given work from another branch.
 */
function lastPlace({ summary, tree, facts }: InspectedSession): { branch?: string; head?: string } {
  const { digest, parents, commits } = facts;
  const received = digest.deliveries.flatMap(({ at, id }) => {
    const { branch, head, root } = parents.get(id)?.workspace ?? {};
    return branch && root === tree.root ? [{ at, branch, head }] : [];
  });
  const switches = digest.runs.flatMap(({ at, outcome, directory, command }) => {
    const [, verb, flags = "", branch] = branchSwitch.exec(command.head) ?? [];
    // What follows a plain `checkout` may be a file.
    const isBranch =
      branch &&
      !/ (?:-d|--detach|--)(?: |$)/.test(flags) &&
      (verb === "switch" || / -b\b/i.test(flags) || branch === tree.identity.branch);
    const hasSwitched = isBranch && outcome === "passed" && !directory;
    return hasSwitched ? [{ at, branch, head: undefined }] : [];
  });
  // A handoff that the session began with is no later than the session's own record.
  const began = Math.min(digest.turns[0]?.at ?? Infinity, digest.deliveries[0]?.at ?? Infinity);
  const later = received.filter(({ at }) => at > began);
  const moved = summary.commit && [...later, ...switches].sort((a, b) => a.at - b.at).at(-1);
  const { branch, head } = moved || { branch: summary.branch, head: summary.commit };
  // The session's own commits are no drift.
  return { branch, head: commits?.[0]?.hash ?? head };
}

/** Compares the tree with what a session's transcript, and its last safety capture, recorded. */
export async function checkSessionDrift(context: Context, inspected: InspectedSession): Promise<Drift> {
  const { summary, tree, facts } = inspected;
  const { env } = context;
  const ranHere = facts.tree !== undefined && (summary.cwd === undefined || existsSync(summary.cwd));
  if (!ranHere && summary.cwd && existsSync(summary.cwd)) {
    const differences = [`The session ran in ${summary.cwd}, not ${tree.root}`];
    const verdict = "HANDOFF NEEDS COMPATIBLE WORKSPACE";
    return {
      verification: { verdict, differences, differsIn: ["checkout"], notes: [], current: describeTree(tree) },
      stops: true,
    };
  }

  const snapshot = ranHere ? await lastSnapshot(context, inspected) : undefined;
  const workspace = lastPlace(inspected);
  const recorded = snapshot ?? { createdAt: summary.updatedAt, workspace };
  const checked = await verifyWorkspace(recorded, tree, { env, here: true });
  const stops =
    checked.verdict === "HANDOFF NEEDS COMPATIBLE WORKSPACE" ||
    Boolean(checked.differsIn?.includes("branch"));
  if (snapshot) return { verification: checked, stops };

  const matches = checked.differences.length === 0;
  const confirmed = ranHere && tree.git && Boolean(workspace.branch ?? workspace.head);
  const verdict = !matches ? checked.verdict : confirmed ? "HANDOFF VERIFIED" : "HANDOFF UNVERIFIED";
  const notes = ranHere
    ? ["File contents could not be checked: no hook saved them when the session stopped."]
    : [
        `File contents could not be checked: the session ran in ${summary.cwd ?? "another place"}, which is not here.`,
      ];
  return { verification: { ...checked, verdict, notes }, stops };
}
