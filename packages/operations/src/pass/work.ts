import { BatonError, type Handoff, type RedactedHandoff } from "@baton-handoff/core";
import type { CaptureInput } from "@baton-handoff/core/internal/capture";
import { ceFormat } from "@baton-handoff/core/internal/documents/formats";
import { measureAs } from "@baton-handoff/core/internal/redaction";
import { hasDrifted } from "@baton-handoff/core/internal/workspace";
import { redactHandoff } from "@baton-handoff/core/redaction";
import type { Context } from "../context.js";
import { findNewer } from "../discovery/entries.js";
import { verifyLoaded } from "../documents/verify.js";
import {
  type AppliedPatch,
  applyHandoffPatch,
  describeWaitingPatch,
  findPatch,
} from "../saving/apply-patch.js";
import { captureSession, findCheckpoint } from "../saving/checkpoint.js";
import { withIndex } from "../saving/draft.js";
import type { Composed } from "../saving/save.js";
import { describeGoneFolder, inspectInPlace } from "../sessions/in-place.js";
import { inspectSession } from "../sessions/inspect.js";
import type { SessionRef, SessionSummary } from "../sessions/list.js";
import { loadSource } from "../sources/load.js";
import { findNamed } from "../sources/named.js";
import type { SourceInput } from "../sources/read.js";
import type { PassOptions } from "./options.js";
import { checkSessionDrift, type Drift } from "./session-drift.js";

/** What is being passed: a session that is captured afresh, or a handoff that exists. */
export interface Work extends Drift {
  /** Where the work goes on. */
  context: Context;
  session?: SessionSummary;
  /** A newer handoff of the same work. */
  newer?: { id: string; notice: string };
  /** Present when the handoff is in the store already. */
  stored?: { id: string; path: string };
  applied?: AppliedPatch;
  /** The handoff that the work began from. */
  parent?: string;
  /** `measure` counts what the host will receive. `since` keeps only what followed that handoff. */
  compose(limits: { budget: number; measure(handoff: Handoff): number; since?: string }): Composed;
}

/** The words of the command, for the lines that offer another session or handoff. */
function commandOf({ host, print, headless }: PassOptions): { words: string[]; flags: string[] } {
  return {
    words: host ? ["pass", host] : ["pass"],
    flags: print ? ["--print"] : headless ? ["--headless"] : [],
  };
}

async function sessionWork(given: Context, options: PassOptions, ref: SessionRef): Promise<Work> {
  if (options.applyPatch)
    throw new BatonError(
      "usage",
      "--apply-patch is for a handoff that has a patch, not for a session. Name one, or add --latest.",
    );
  const { context, inspected } = options.follow
    ? await inspectInPlace(given, ref)
    : { context: given, inspected: await inspectSession(given, ref) };
  const { facts } = inspected;
  // Whether it is open is known to a listing, and need not be to a reading.
  const summary = { ...inspected.summary, open: inspected.summary.open ?? ref.open };
  (await describeGoneFolder(context, inspected)).forEach(context.warn);
  const asStored = measureAs(ceFormat);
  const { parents } = facts.digest;
  const checkpoint = await findCheckpoint(context, summary.id);
  return {
    ...(await checkSessionDrift(context, inspected)),
    context,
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
      return captureSession(input, checkpoint);
    },
  };
}

async function documentWork(context: Context, options: PassOptions, source: SourceInput): Promise<Work> {
  const loaded = await loadSource(context, source);
  const applied = options.applyPatch ? await applyHandoffPatch(context, loaded, options) : undefined;
  // To restore the work in a checkout is to accept that checkout.
  const verification = await verifyLoaded(context, loaded, { here: options.here || options.applyPatch });
  const waiting = applied ? undefined : describeWaitingPatch(context, loaded, verification);
  if (waiting) context.warn(waiting);
  const stored = options.focus === undefined ? loaded.stored : undefined;
  const createdAt = loaded.handoff.createdAt || (loaded.modifiedAt ?? new Date()).toISOString();
  const origin =
    loaded.handoff.source?.kind === "safety"
      ? { ...loaded.handoff.source, kind: "capture" as const }
      : loaded.handoff.source;
  // Without a session, only its parent ties a copy to the same piece of work.
  const parent = loaded.handoff.parent ?? (origin?.sessionId ? undefined : loaded.stored?.id);
  const focus = options.focus ?? loaded.handoff.focus;
  const copy = { ...loaded.handoff, createdAt, source: origin, focus, ...(parent && { parent }) };
  const handoff: RedactedHandoff = stored ? loaded.handoff : redactHandoff(withIndex(copy)).handoff;
  return {
    context,
    newer: await findNewer(context, loaded, commandOf(options)),
    verification,
    stops: hasDrifted(verification),
    stored,
    applied,
    parent: handoff.parent,
    compose: () => ({
      handoff,
      kinds: loaded.redacted,
      warnings: loaded.warnings,
      attachment: stored ? undefined : findPatch(context, loaded),
    }),
  };
}

export async function findWork(context: Context, options: PassOptions): Promise<Work> {
  const { source, from: host, host: destination, choose } = options;
  const named = await findNamed(context, { source, host, destination, ...commandOf(options), choose });
  return "session" in named
    ? sessionWork(context, options, named.session)
    : documentWork(context, options, named.source);
}
