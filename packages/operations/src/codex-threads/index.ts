// Moving work to a fresh Codex thread, and archiving the old one. The adapter supplies the connection.
import type { Context } from "../context.js";
import {
  type ArchiveConditions,
  type ArchiveDecision,
  type ArchiveObservation,
  judgeArchive,
  planArchive,
} from "./archive-rules.js";
import type { ArchiveOptions, FreshThread, FreshThreadOptions, SourceOutcome } from "./types.js";

export const codexThreadOperations = {
  freshThread: async (context: Context, options: FreshThreadOptions = {}): Promise<FreshThread> =>
    (await import("./fresh-thread.js")).startFreshThread(context, options),
  archiveSource: async (context: Context, options: ArchiveOptions = {}): Promise<SourceOutcome> =>
    (await import("./archive.js")).archiveSource(context, options),
  archivePlan: (_: Context, conditions: ArchiveConditions): ArchiveDecision => planArchive(conditions),
  archiveResult: (_: Context, observed: ArchiveObservation): ArchiveDecision => judgeArchive(observed),
};
