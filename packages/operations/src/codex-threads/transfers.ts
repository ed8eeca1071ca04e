import { accessSync, constants, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { BatonError, type Env } from "@baton-handoff/core";
import { batonHome, makePrivateDirectory, stateDirectory } from "@baton-handoff/core/internal/store";
import { fileError, replaceFile, systemCode } from "@baton-handoff/core/internal/system";
import { hashOf } from "@baton-handoff/core/internal/workspace";
import { lock } from "proper-lockfile";
import * as z from "zod/mini";

const transferShape = z.object({
  /** The handoff, and where it is saved. */
  id: z.string(),
  path: z.string(),
  /** A hash of the handoff's text. */
  digest: z.string(),
  /** The destination. */
  threadId: z.string(),
  cwd: z.string(),
  /** Whether the workspace still matched after the destination's first turn. */
  verified: z.boolean(),
  /** The destination's answer, when it reported a regression that Baton did not find. */
  objection: z.optional(z.string()),
  /** Set once the pinned list has shown it. */
  title: z.optional(z.string()),
  /** Whether it has been told to carry on. */
  working: z.optional(z.boolean()),
  /** The source's Goal as Baton left it. An archived thread's cannot be read. */
  sourceGoal: z.optional(z.enum(["active", "paused", "complete", "blocked", "none", "unknown"])),
});

export type Transfer = z.infer<typeof transferShape>;

/** The threads made from one source, so that a retry finds the earlier one. */
export interface Ledger {
  /** Oldest first. */
  transfers: readonly Transfer[];
  record(transfer: Transfer): Promise<void>;
}

function ledgerPath(env: Env, source: string): string {
  return join(stateDirectory(env), "transfers", `${hashOf(source, 16)}.json`);
}

/** Oldest first. `source` is the id of the thread that the work left, or else the handoff's digest. */
export function readTransfers(env: Env, source: string): Transfer[] {
  try {
    return z.array(transferShape).parse(JSON.parse(readFileSync(ledgerPath(env, source), "utf8")));
  } catch {
    return [];
  }
}

async function acquire(env: Env, path: string): Promise<() => Promise<void>> {
  // The lock of a killed process goes stale before these retries run out.
  const retries = { retries: 30, factor: 1, minTimeout: 500 };
  try {
    makePrivateDirectory(batonHome(env), ".state", "transfers");
    // Otherwise a read-only directory would be retried for as long as a held lock.
    accessSync(dirname(path), constants.W_OK);
    return await lock(path, { realpath: false, stale: 10_000, retries, onCompromised: () => {} });
  } catch (cause) {
    if (systemCode(cause) === "ELOCKED") {
      throw new BatonError("exists", "A transfer of this work is already under way. Wait for it to finish.");
    }
    // Node reports a folder that cannot be made on a read-only file system as missing.
    const message =
      systemCode(cause) === "ENOENT"
        ? `Cannot write ${batonHome(env)}.`
        : fileError("write", batonHome(env), cause).message;
    throw new BatonError(
      "unwritable",
      `${message} In a sandbox, use Baton's MCP tool or run this outside it.`,
    );
  }
}

/** Runs `work` as the only holder of a source's ledger. */
export async function withLedger<T>(
  env: Env,
  source: string,
  work: (ledger: Ledger) => Promise<T>,
): Promise<T> {
  const path = ledgerPath(env, source);
  const release = await acquire(env, path);
  const ledger: Ledger = {
    transfers: readTransfers(env, source),
    async record(transfer) {
      ledger.transfers = [
        ...ledger.transfers.filter(({ threadId }) => threadId !== transfer.threadId),
        transfer,
      ];
      await replaceFile(path, JSON.stringify(ledger.transfers)).catch((cause) => {
        throw fileError("write", path, cause);
      });
    },
  };
  try {
    return await work(ledger);
  } finally {
    await release().catch(() => {});
  }
}
