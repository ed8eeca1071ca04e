import { shellLine } from "@baton-handoff/core/internal/system";
import type { ThreadHost } from "./authority.js";
import type { Attempt } from "./destination.js";
import { carryOnPrompt } from "./prompts.js";
import type { Transfer } from "./transfers.js";
import { type Destination, type FreshThread, hostId } from "./types.js";

function verdictOf({ verification, transfer }: Attempt, problem: string | undefined): FreshThread["verdict"] {
  if (verification.verdict !== "HANDOFF VERIFIED") return verification.verdict;
  if (problem || !transfer?.verified) return "HANDOFF UNVERIFIED";
  return transfer.title === undefined ? "HANDOFF MOBILE VISIBILITY UNVERIFIED" : "HANDOFF VERIFIED";
}

function destinationOf(transfer: Transfer, host: ThreadHost, reused: boolean): Destination {
  const { threadId, cwd, title = null, working = false } = transfer;
  const prompt =
    transfer.verified && !transfer.objection && !working ? carryOnPrompt(transfer.id) : undefined;
  return {
    threadId,
    hostId,
    cwd,
    title,
    reused,
    working,
    open: shellLine(host.threads.openCommand(threadId, prompt)),
  };
}

function transferWarnings({ transfer, packet }: Attempt): string[] {
  if (!transfer?.verified) return [];
  const objection = `Baton finds the workspace unchanged, but the new thread objected, so it was not set working: "${transfer.objection}"`;
  const older = `The thread holds the earlier handoff ${transfer.id}, not this one. For another thread, use "another" (--another).`;
  return [...(transfer.objection ? [objection] : []), ...(transfer.digest === packet.digest ? [] : [older])];
}

/** What an attempt came to, however far it got. */
export function report(
  attempt: Attempt,
  host: ThreadHost,
  { problem, source }: Pick<FreshThread, "problem" | "source">,
): FreshThread {
  const { packet, transfer } = attempt;
  const verdict = verdictOf(attempt, problem);
  // A packet that no longer describes the workspace is not one to copy.
  const isCopyable = !transfer?.verified && packet.errors.length === 0 && verdict !== "HANDOFF REGRESSION";
  return {
    ...attempt.verification,
    verdict,
    id: packet.loaded.stored?.id ?? null,
    path: packet.path,
    problem,
    destination: transfer && destinationOf(transfer, host, attempt.reused),
    source,
    packet: isCopyable ? packet.text : undefined,
    warnings: [...attempt.warnings, ...transferWarnings(attempt), ...(source?.warnings ?? [])],
  };
}
