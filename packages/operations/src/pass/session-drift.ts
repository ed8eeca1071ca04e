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
  // The commit in a transcript is where the session began, and its own commits are no drift.
  const head = facts.commits?.[0]?.hash ?? summary.commit;
  const recorded = snapshot ?? { createdAt: summary.updatedAt, workspace: { branch: summary.branch, head } };
  const checked = await verifyWorkspace(recorded, tree, { env, here: true });
  const stops =
    checked.verdict === "HANDOFF NEEDS COMPATIBLE WORKSPACE" ||
    Boolean(checked.differsIn?.includes("branch"));
  if (snapshot) return { verification: checked, stops };

  const matches = checked.differences.length === 0;
  const confirmed = ranHere && tree.git && Boolean(summary.branch ?? head);
  const verdict = !matches ? checked.verdict : confirmed ? "HANDOFF VERIFIED" : "HANDOFF UNVERIFIED";
  const notes = ranHere
    ? ["File contents could not be checked: no hook saved them when the session stopped."]
    : [
        `File contents could not be checked: the session ran in ${summary.cwd ?? "another place"}, which is not here.`,
      ];
  return { verification: { ...checked, verdict, notes }, stops };
}
