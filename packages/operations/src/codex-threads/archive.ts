import { BatonError } from "@baton-handoff/core";
import { logHookFailure } from "@baton-handoff/core/internal/lifecycle";
import { safeLine } from "@baton-handoff/core/internal/redaction";
import type { Context } from "../context.js";
import { findAuthority } from "./authority.js";
import { closeSource, prepareSource, turnWaits } from "./source.js";
import { readTransfers, withLedger } from "./transfers.js";
import type { ArchiveOptions, SourceOutcome } from "./types.js";

async function archiveTransferred(context: Context, options: ArchiveOptions): Promise<SourceOutcome> {
  const { host, standing, caller, requested } = findAuthority(context, options.requested);
  const threadId = options.threadId ?? caller;
  if (!threadId) throw new BatonError("usage", "Give the id of the source thread. Baton does not guess it.");
  const transfer = readTransfers(context.env, threadId).findLast(({ verified }) => verified);
  if (!transfer) {
    const cause = `no verified fresh thread has taken over from ${safeLine(threadId)}`;
    throw new BatonError("nothing-found", `Nothing was archived: ${cause}.`);
  }

  const service = await host.threads.connect(context);
  try {
    const destination = await service.read(transfer.threadId);
    const unsafe = destination && !destination.archived ? [] : ["the destination is archived or gone"];
    const authorized = requested || standing.archiveSource;
    const closure = { context, host, service, transfer, threadId, authorized, unsafe };
    const state = await prepareSource(closure);
    if (state.goal !== transfer.sourceGoal) {
      await withLedger(context.env, threadId, (ledger) =>
        ledger.record({ ...transfer, sourceGoal: state.goal }),
      );
    }
    const briefMs = caller === threadId ? 0 : turnWaits.briefMs;
    return await closeSource(closure, state, options.wait ? turnWaits.longMs : briefMs);
  } finally {
    await service.close();
  }
}

/** Archives a thread whose work has gone to a verified fresh thread. No other thread is ever archived. */
export async function archiveSource(context: Context, options: ArchiveOptions): Promise<SourceOutcome> {
  if (!options.wait) return archiveTransferred(context, options);
  // This usually runs in the background, where only `doctor` can show a failure.
  const log = (cause: unknown): void =>
    logHookFailure(context.env, `archival of ${options.threadId ?? "the source"}`, cause);
  try {
    const outcome = await archiveTransferred(context, options);
    if (outcome.blockers.length > 0)
      log([`Not archived: ${outcome.blockers.join("; ")}.`, ...outcome.warnings].join(" "));
    return outcome;
  } catch (error) {
    log(error);
    throw error;
  }
}
