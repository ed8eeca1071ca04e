import { BatonError, type ThreadService } from "@baton-handoff/core";
import { safeLine } from "@baton-handoff/core/internal/redaction";
import { oneLine, realPath } from "@baton-handoff/core/internal/system";
import type { Verification } from "@baton-handoff/core/internal/workspace";
import type { Context } from "../context.js";
import { problemOf } from "./authority.js";
import type { Packet } from "./packet.js";
import { reportsRegression, sentinelPrompt, stopNote } from "./prompts.js";
import { checkSentinel } from "./sentinel.js";
import type { Ledger, Transfer } from "./transfers.js";
import type { FreshThreadOptions } from "./types.js";

/** One attempt at a transfer. What it has reached is kept here, so that a failure can still report it. */
export interface Attempt {
  context: Context;
  options: FreshThreadOptions;
  packet: Packet;
  verification: Verification;
  transfer?: Transfer;
  reused: boolean;
  warnings: string[];
}

export interface Connection {
  service: ThreadService;
  ledger: Ledger;
}

export async function recordProgress(
  attempt: Attempt,
  { ledger }: Connection,
  transfer: Transfer,
): Promise<Transfer> {
  attempt.transfer = transfer;
  await ledger.record(transfer);
  return transfer;
}

/**
 * The earlier transfer to continue: one that was never finished, one of the same handoff or, when no handoff
 * is named, the latest, because each capture differs from the one before.
 */
async function findEarlier(
  { options, packet }: Attempt,
  { ledger, service }: Connection,
): Promise<Transfer | undefined> {
  if (options.another) return undefined;
  const earlier = ledger.transfers.findLast(
    ({ cwd, title, digest }) =>
      cwd === packet.directory &&
      (title === undefined || digest === packet.digest || options.source === undefined),
  );
  const thread = earlier && (await service.read(earlier.threadId));
  return thread && !thread.archived ? earlier : undefined;
}

/** The thread that holds the packet: the one that an earlier attempt made, or a new one. */
export async function reachDestination(attempt: Attempt, connection: Connection): Promise<Transfer> {
  const { packet } = attempt;
  const { service } = connection;
  const earlier = await findEarlier(attempt, connection);
  attempt.reused = earlier !== undefined;
  attempt.transfer = earlier;
  if (earlier && (earlier.title !== undefined || earlier.digest === packet.digest)) return earlier;

  if (earlier) await service.append(earlier.threadId, packet.quoted);
  const threadId = earlier?.threadId ?? (await service.create(packet.quoted));
  const { name: id, path, digest, directory: cwd } = packet;
  return recordProgress(attempt, connection, { id, path, digest, threadId, cwd, verified: false });
}

/** Has the destination check its sentinel, and then checks it again: the model's word decides nothing. */
export async function verifyDestination(
  attempt: Attempt,
  connection: Connection,
  transfer: Transfer,
): Promise<Transfer> {
  const { service } = connection;
  const { id, threadId, cwd } = transfer;
  const reply = await service.ask(threadId, sentinelPrompt(id, attempt.verification.current));
  const thread = await service.read(threadId);
  if (!thread) throw new BatonError("host", "The new thread could not be read back.");
  attempt.verification = await checkSentinel(attempt.context, attempt.packet);
  if (realPath(thread.cwd) !== cwd) {
    const differences = [`The new thread is in ${oneLine(thread.cwd)}, not ${cwd}`];
    attempt.verification = {
      ...attempt.verification,
      verdict: "HANDOFF NEEDS COMPATIBLE WORKSPACE",
      differences,
    };
  }

  const { verdict } = attempt.verification;
  if (verdict !== "HANDOFF VERIFIED") {
    await service.append(threadId, stopNote(id, verdict)).catch(problemOf);
    return transfer;
  }
  const objection = reportsRegression(reply) ? safeLine(reply, 400) : undefined;
  return recordProgress(attempt, connection, { ...transfer, verified: true, objection });
}

/** Titles and pins the thread. It counts as visible only when the pinned list shows that title. */
export async function showDestination(
  attempt: Attempt,
  connection: Connection,
  transfer: Transfer,
): Promise<Transfer> {
  const { service } = connection;
  try {
    const title = await service.name(transfer.threadId, attempt.packet.loaded.handoff.title);
    if ((await service.pin(transfer.threadId)) === title) {
      return await recordProgress(attempt, connection, { ...transfer, title });
    }
    attempt.warnings.push("The pinned list does not show the new thread under its title.");
  } catch (error) {
    attempt.warnings.push(problemOf(error));
  }
  return transfer;
}
