import { sessionFiles } from "@baton-handoff/core/internal/capture";
import { measureAs } from "@baton-handoff/core/internal/redaction";
import type { Context } from "../context.js";
import { type ChooseSession, chooseTranscript } from "../sessions/choose.js";
import { inspectSession } from "../sessions/inspect.js";
import type { SessionSummary } from "../sessions/list.js";
import { captureSession, findCheckpoint } from "./checkpoint.js";
import { makePatch } from "./patch.js";
import { budgetOf, outputFormat, type Saved, type SaveOptions, saveHandoff } from "./save.js";

export interface CaptureOptions extends SaveOptions {
  /** A session id or a transcript's path. Default: the calling session, or the likeliest in this worktree. */
  session?: string;
  host?: string;
  /** Asked when several sessions are as likely. Without it, that is an `ambiguous` error. */
  choose?: ChooseSession;
}

export interface Captured extends Saved {
  session: SessionSummary;
}

/** Room for the frontmatter line that names a patch. */
export const patchLineLength = 80;

export async function capture(context: Context, options: CaptureOptions = {}): Promise<Captured> {
  const measure = measureAs(outputFormat(context, options));
  const budget = budgetOf(context, options.budget) - (options.patch ? patchLineLength : 0);
  const [, transcript] = await Promise.all([
    context.project(),
    chooseTranscript(context, { ...options, words: ["capture"] }),
  ]);
  const { summary, tree, facts } = await inspectSession(context, transcript);
  const checkpoint = await findCheckpoint(context, summary.id);
  const composed = captureSession({ ...facts, focus: options.focus, budget, measure }, checkpoint);
  const patch = options.patch
    ? await makePatch(context, facts.tree, sessionFiles(facts.digest, tree))
    : undefined;
  const warnings = [...composed.warnings, ...(patch?.warnings ?? [])];
  const saved = await saveHandoff(context, { ...composed, warnings, attachment: patch?.attachment }, options);
  return { ...saved, session: summary };
}
