import type { GoalStatus } from "@baton-handoff/core";
import type { Verdict, Verification } from "@baton-handoff/core/internal/workspace";
import type { ChooseSession } from "../sessions/choose.js";
import type { SourceInput } from "../sources/read.js";
import type { ArchiveDecision } from "./archive-rules.js";

export interface FreshThreadOptions {
  /** Default: a capture of `session`, of the calling thread, or of the likeliest one in this worktree. */
  source?: SourceInput;
  session?: string;
  /** The user asked for it. An agent that calls needs this or standing authorization. */
  requested?: boolean;
  /** Archive the source afterwards. Default: whether there is standing authorization to. */
  archive?: boolean;
  /** Set the new thread working, where it can run on by itself. Default: true. */
  carryOn?: boolean;
  /** Make a thread even if this work has one already. */
  another?: boolean;
  /** Do not wait for an edit, test or build that is running in the source, which is then not archived. */
  now?: boolean;
  choose?: ChooseSession;
}

export interface ArchiveOptions {
  /** Default: the calling thread. */
  threadId?: string;
  /** The user asked for it. An agent that calls needs this or standing authorization. */
  requested?: boolean;
  /** Wait here for the source's turn to end, instead of leaving that to a background process. */
  wait?: boolean;
}

/** Codex's app-server has no id for the machine that it runs on. */
export const hostId = "unavailable";

export interface Destination {
  threadId: string;
  hostId: typeof hostId;
  cwd: string;
  /** As the pinned list shows it. Null when it could not be read back from there. */
  title: string | null;
  /** Whether an earlier attempt made it. */
  reused: boolean;
  /** Whether it has been set working. */
  working: boolean;
  /** The command that opens it. */
  open: string;
}

export interface SourceOutcome extends ArchiveDecision {
  /** Null when no thread is known to be the source. */
  threadId: string | null;
  hostId: typeof hostId;
  goal: GoalStatus;
  /** Whether a background process will archive it when its turn ends. */
  pending: boolean;
  /** The command that restores it, or, when it was not archived, the one that archives it by hand. */
  undo?: string;
  manual?: string;
}

export interface FreshThread extends Omit<Verification, "verdict"> {
  /** `HANDOFF VERIFIED` only once the thread holds the packet, is checked and is listed. */
  verdict: Verdict | "HANDOFF MOBILE VISIBILITY UNVERIFIED";
  /** The handoff. Null when it is not in the store. */
  id: string | null;
  path: string;
  /** Why the transfer stopped, when the workspace is not the reason. */
  problem?: string;
  destination?: Destination;
  /** Absent when the transfer stopped, and when the work did not come from a thread. */
  source?: SourceOutcome;
  /** The validated packet to copy, when the transfer could not be made. */
  packet?: string;
  warnings: string[];
}
