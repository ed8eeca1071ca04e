import { BatonError } from "@baton-handoff/core";
import { labelOf } from "@baton-handoff/core/internal/adapter";
import { recordPassed, recordResumed } from "@baton-handoff/core/internal/store";
import { shellLine } from "@baton-handoff/core/internal/system";
import type { Context } from "../context.js";
import { type Authority, findAuthority, hookStateOf, listRunning, problemOf } from "./authority.js";
import {
  type Attempt,
  type Connection,
  reachDestination,
  recordProgress,
  showDestination,
  verifyDestination,
} from "./destination.js";
import { type Packet, preparePacket } from "./packet.js";
import { carryOnPrompt } from "./prompts.js";
import { report } from "./report.js";
import { checkSentinel } from "./sentinel.js";
import { closeSource, prepareSource, turnWaits } from "./source.js";
import { readTransfers, type Transfer, withLedger } from "./transfers.js";
import type { FreshThread, FreshThreadOptions, SourceOutcome } from "./types.js";

/** The thread that wrote the handoff or, when it names none of this host's, the one that is calling. */
function sourceThreadOf(
  context: Context,
  { host, caller }: Authority,
  { loaded }: Packet,
): string | undefined {
  const { host: writer, sessionId } = loaded.handoff.source ?? {};
  const isForeign = context.adapters.some(({ name }) => name === writer && name !== host.name);
  return (isForeign ? undefined : sessionId) ?? caller;
}

/** Work that is under way would go on changing the files that the new thread has just checked. */
function deferWhileRunning(context: Context, { host }: Authority, threadId: string | undefined): void {
  const running = listRunning(context, host, threadId);
  if (running.length === 0) return;
  throw new BatonError(
    "declined",
    `No thread was started: the handoff is deferred while this runs in the source: ${running.join(", ")}. Let it finish or stop it, then try again. If the user says not to wait, use "now" (--now).`,
  );
}

/** Pauses the source's Goal, sets the destination working and, last of all, archives the source. */
async function changeOver(
  attempt: Attempt,
  authority: Authority,
  connection: Connection,
  transfer: Transfer,
): Promise<SourceOutcome | undefined> {
  const { context, options, packet } = attempt;
  const { host, caller, standing } = authority;
  const { service } = connection;
  const threadId = sourceThreadOf(context, authority, packet);
  const authorized = options.archive ?? standing.archiveSource;
  const unsafe =
    caller && caller !== threadId ? ["the handoff was written by another thread than the calling one"] : [];
  const closure = { context, host, service, transfer, threadId, authorized, unsafe };
  const state = await prepareSource(closure);

  // Two agents must not work on the same files. A caller's turn is only waiting for this answer.
  const competes = state.thread && (state.goal === "active" || (state.thread.busy && caller !== threadId));
  const isReady = service.shared && transfer.title !== undefined && !transfer.objection && !competes;
  let { working } = transfer;
  if (isReady && !working && options.carryOn !== false) {
    const failure = await service
      .begin(transfer.threadId, carryOnPrompt(transfer.id))
      .then(() => undefined, problemOf);
    if (failure) attempt.warnings.push(failure);
    working = failure === undefined;
  }
  await recordProgress(attempt, connection, { ...transfer, working, sourceGoal: state.goal });

  const pickup = { id: transfer.id, to: `a fresh ${labelOf(host)} thread`, at: new Date().toISOString() };
  await recordResumed(context.env, pickup);
  if (threadId) await recordPassed(context.env, host.name, threadId, pickup);
  if (!threadId && !options.archive) return undefined;
  return closeSource(closure, state, caller === threadId ? 0 : turnWaits.briefMs);
}

async function transferWork(
  attempt: Attempt,
  authority: Authority,
  connection: Connection,
): Promise<SourceOutcome | undefined> {
  let transfer = await reachDestination(attempt, connection);
  // The thread has its work, so its first hook is not to offer it other handoffs.
  hookStateOf(attempt.context, authority.host, transfer.threadId).claim("offer");
  if (!transfer.verified) transfer = await verifyDestination(attempt, connection, transfer);
  if (!transfer.verified) return undefined;
  if (transfer.title === undefined) transfer = await showDestination(attempt, connection, transfer);
  return changeOver(attempt, authority, connection, transfer);
}

/** Moves work to a new thread that holds its packet and none of the old history. */
export async function startFreshThread(context: Context, options: FreshThreadOptions): Promise<FreshThread> {
  const authority = findAuthority(context, options.requested);
  const { host } = authority;
  if (!authority.requested && !authority.standing.freshThread) {
    const setting = shellLine([...context.command, "config", "set", "freshThread", "true"]);
    throw new BatonError(
      "declined",
      `No thread was started: that needs the user's word. If the user asked for one, say so with "requested" (--requested). The user can allow it for good with: ${setting}`,
    );
  }

  // Where the source is known already, a deferred transfer saves no capture.
  if (!options.now) deferWhileRunning(context, authority, options.session ?? authority.caller);
  const packet = await preparePacket(context, authority, options);
  const sourceThread = sourceThreadOf(context, authority, packet);
  if (!options.now) deferWhileRunning(context, authority, sourceThread);
  const verification = await checkSentinel(context, packet);
  const attempt: Attempt = {
    context,
    options,
    packet,
    verification,
    reused: false,
    warnings: [...packet.warnings],
  };
  if (packet.errors.length > 0) {
    return report(attempt, host, { problem: `The packet is not valid. ${packet.errors.join(" ")}` });
  }
  const source = sourceThread ?? packet.digest;
  if (verification.verdict !== "HANDOFF VERIFIED") {
    const earlier = readTransfers(context.env, source).findLast(
      (one) => one.verified && one.digest === packet.digest,
    );
    if (earlier)
      attempt.warnings.push(
        `This handoff has gone to thread ${earlier.threadId}, which may have made the changes.`,
      );
    return report(attempt, host, {});
  }

  try {
    const outcome = await withLedger(context.env, source, async (ledger) => {
      const service = await host.threads.connect({ cwd: packet.directory, env: context.env });
      return transferWork(attempt, authority, { service, ledger }).finally(service.close);
    });
    return report(attempt, host, { source: outcome });
  } catch (error) {
    return report(attempt, host, { problem: problemOf(error) });
  }
}
