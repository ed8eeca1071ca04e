import { BatonError } from "@baton-handoff/core";
import type { Context } from "../context.js";
import { quoteArgument } from "../sources/read.js";
import { findAuthority } from "./host.js";
import { closeSource, prepareSource, turnWaits } from "./source.js";
import { readTransfers, withLedger } from "./transfers.js";
import type { ArchiveOptions, SourceOutcome } from "./types.js";

/** Archives a thread whose work has gone to a verified fresh thread. No other thread is ever archived. */
export async function archiveSource(context: Context, options: ArchiveOptions): Promise<SourceOutcome> {
  const { host, standing, caller, requested } = findAuthority(context, options.requested);
  const threadId = options.threadId ?? caller;
  if (!threadId) throw new BatonError("usage", "Give the id of the source thread. Baton does not guess it.");
  const transfer = readTransfers(context.env, threadId).findLast(({ verified }) => verified);
  if (!transfer) {
    const cause = `no verified fresh thread has taken over from ${quoteArgument(threadId)}`;
    throw new BatonError("nothing-found", `Nothing was archived: ${cause}.`);
  }

  const service = await host.threads.connect(context);
  try {
    const destination = await service.read(transfer.threadId);
    const unsafe = destination && !destination.archived ? [] : ["the destination is archived or gone"];
    const authorized = requested || standing.archiveSource;
    const closing = { context, host, service, transfer, threadId, authorized, unsafe };
    const state = await prepareSource(closing);
    if (state.goal !== transfer.sourceGoal) {
      await withLedger(context.env, threadId, (ledger) =>
        ledger.record({ ...transfer, sourceGoal: state.goal }),
      );
    }
    const briefMs = caller === threadId ? 0 : turnWaits.briefMs;
    return await closeSource(closing, state, options.wait ? turnWaits.longMs : briefMs);
  } finally {
    await service.close();
  }
}
