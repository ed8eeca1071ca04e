import type { Handoff, RedactedHandoff } from "@baton-handoff/core";
import type { CaptureInput } from "@baton-handoff/core/internal/capture";
import { ceFormat } from "@baton-handoff/core/internal/documents/formats";
import { measureAs } from "@baton-handoff/core/internal/redaction";
import { hasDrifted } from "@baton-handoff/core/internal/workspace";
import { redactHandoff } from "@baton-handoff/core/redaction";
import type { Context } from "../context.js";
import { verifyLoaded } from "../documents/verify.js";
import { captureSession, findCheckpoint } from "../saving/checkpoint.js";
import { withIndex } from "../saving/draft.js";
import type { Composed } from "../saving/save.js";
import { chooseTranscript, detectTranscript } from "../sessions/choose.js";
import { inspectSession } from "../sessions/inspect.js";
import { type SessionSummary, sessionHosts } from "../sessions/list.js";
import { loadSource } from "../sources/load.js";
import { findFile, isSource, isTranscriptName, type SourceInput } from "../sources/read.js";
import type { PassOptions } from "./options.js";
import { checkSessionDrift, type Drift } from "./session-drift.js";

const stillRunningMs = 60_000;

/** What is being passed: a session that is captured afresh, or a handoff that exists. */
export interface Work extends Drift {
  session?: SessionSummary;
  /** Present when the handoff is in the store already. */
  stored?: { id: string; path: string };
  /** The handoff that the work began from. */
  parent?: string;
  /** `measure` counts what the host will receive. `since` keeps only what followed that handoff. */
  compose(limits: { budget: number; measure(handoff: Handoff): number; since?: string }): Composed;
}

async function sessionWork(context: Context, options: PassOptions, session?: string): Promise<Work> {
  const choice = {
    session,
    host: options.from,
    destination: options.host,
    words: ["pass", options.host],
    choose: options.choose,
  };
  const ref = await chooseTranscript(context, choice);
  const inspected = await inspectSession(context, ref);
  const { summary, facts } = inspected;
  const isRunning =
    summary.ending === "mid-turn" &&
    Date.now() - Date.parse(summary.updatedAt) < stillRunningMs &&
    ref.adapter.sessions.calling(context) !== summary.id;
  const running = `That ${summary.hostLabel} session seems to be still running. Stop it, or two agents will edit the same files.`;
  const asStored = measureAs(ceFormat);
  const { parents } = facts.digest;
  const checkpoint = await findCheckpoint(context, summary.id);
  return {
    ...(await checkSessionDrift(context, inspected)),
    session: summary,
    parent: parents.findLast((id) => facts.parents.get(id)?.source?.sessionId !== summary.id),
    compose({ budget, measure, since }) {
      const input: CaptureInput = {
        ...facts,
        focus: options.focus,
        since: since && parents.includes(since) ? since : undefined,
        budget,
        measure: (handoff) => Math.max(asStored(handoff), measure(handoff)),
      };
      const composed = captureSession(input, checkpoint);
      return { ...composed, warnings: [...composed.warnings, ...(isRunning ? [running] : [])] };
    },
  };
}

async function documentWork(context: Context, options: PassOptions, source: SourceInput): Promise<Work> {
  const loaded = await loadSource(context, source);
  const verification = await verifyLoaded(context, loaded, options);
  const stored = options.focus === undefined ? loaded.stored : undefined;
  const createdAt = loaded.handoff.createdAt || (loaded.modifiedAt ?? new Date()).toISOString();
  const origin =
    loaded.handoff.source?.kind === "safety"
      ? { ...loaded.handoff.source, kind: "capture" as const }
      : loaded.handoff.source;
  const copy = { ...loaded.handoff, createdAt, source: origin, focus: options.focus ?? loaded.handoff.focus };
  const handoff: RedactedHandoff = stored ? loaded.handoff : redactHandoff(withIndex(copy)).handoff;
  return {
    verification,
    stops: hasDrifted(verification),
    stored,
    parent: handoff.parent,
    compose: () => ({ handoff, kinds: loaded.redacted, warnings: loaded.warnings }),
  };
}

export async function findWork(context: Context, options: PassOptions): Promise<Work> {
  const { source } = options;
  if (source === undefined) return sessionWork(context, options);
  if (typeof source !== "string") return documentWork(context, options, source);
  const file = findFile(context, source);
  const isSession = file
    ? isTranscriptName(file) || (await detectTranscript(context, sessionHosts(context), file))
    : !(await isSource(context, source));
  return isSession ? sessionWork(context, options, source) : documentWork(context, options, source);
}
