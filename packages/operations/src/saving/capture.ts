import { changedFilesOf, sessionFiles } from "@baton-handoff/core/internal/capture";
import { measureAs } from "@baton-handoff/core/internal/redaction";
import type { Context } from "../context.js";
import { type ChooseSession, chooseTranscript } from "../sessions/choose.js";
import { inspectInPlace } from "../sessions/in-place.js";
import type { SessionRef, SessionSummary } from "../sessions/list.js";
import { captureSession, findCheckpoint } from "./checkpoint.js";
import { packWork, patchLineLength } from "./patch.js";
import { budgetOf, type Composed, outputFormat, type Saved, type SaveOptions, saveHandoff } from "./save.js";
import { filesOfAncestors, relativeFiles } from "./work-files.js";

export interface CaptureOptions extends SaveOptions {
  /** A session id or a transcript's path. Default: the calling session, or the likeliest in this repository. */
  session?: string;
  host?: string;
  /** Asked when several sessions are as likely. Without it, that is an `ambiguous` error. */
  choose?: ChooseSession;
}

export interface Captured extends Saved {
  session: SessionSummary;
}

/** Captures a session that has been chosen. */
export async function captureFrom(
  context: Context,
  session: SessionRef,
  options: SaveOptions,
  save: (composed: Composed) => Promise<Saved> = (composed) => saveHandoff(context, composed, options),
): Promise<Captured> {
  const wantsPatch = options.patch || options.allFiles || Boolean(options.files?.length);
  const measure = measureAs(outputFormat(context, options));
  const budget = budgetOf(context, options.budget) - (wantsPatch ? patchLineLength : 0);
  const { context: there, inspected } = await inspectInPlace(context, session);
  const { summary, tree, facts } = inspected;
  const typedIn = tree.root === (await context.project()).root ? context : there;
  const checkpoint = await findCheckpoint(context, summary.id);
  const composed = captureSession({ ...facts, focus: options.focus, budget, measure }, checkpoint);
  if (!wantsPatch) return { ...(await save(composed)), session: summary };

  const choice = options.allFiles
    ? "all"
    : [
        ...relativeFiles(options.files ?? [], typedIn, tree.root),
        ...sessionFiles(facts.digest, tree),
        ...(checkpoint ? changedFilesOf(checkpoint) : []),
        ...(await filesOfAncestors(there, facts.digest.parents, tree)),
      ];
  const { attachment, warnings, ...patch } = await packWork(there, facts.tree, choice);
  const packed = { ...composed, attachment, patch, warnings: [...composed.warnings, ...warnings] };
  return { ...(await save(packed)), session: summary };
}

export async function capture(context: Context, options: CaptureOptions = {}): Promise<Captured> {
  // A mistake in the options is reported before a session is looked for.
  outputFormat(context, options);
  budgetOf(context, options.budget);
  const [, session] = await Promise.all([
    context.project(),
    chooseTranscript(context, { ...options, words: ["capture"] }),
  ]);
  return captureFrom(context, session, options);
}
