import type { SessionEnding, SessionInfo } from "@baton-handoff/core";
import type { Verification } from "@baton-handoff/core/internal/workspace";
import type { StartOptions } from "../launch/start.js";
import type { ChooseSession } from "../sessions/choose.js";
import type { SourceInput } from "../sources/read.js";

export interface RunOptions extends Pick<StartOptions, "headless" | "output"> {
  /** Hosts or profiles, in order of preference. Default: the `run` setting. */
  hosts?: readonly string[];
  /** The first message of new work. */
  prompt?: string;
  /** Work to continue: a handoff or a session. `true` is the work of a run that was killed, or the likeliest session. */
  from?: SourceInput | true;
  /** Whether to wait when every host is at its limit. Default: true. */
  wait?: boolean;
  /** Default: 50. */
  maxLegs?: number;
  /** When to stop. Default: after 24 hours if headless. Otherwise only waiting is limited, to 24 hours. */
  until?: Date;
  acceptDrift?: boolean;
  budget?: number;
  /** Ends the host, saves a handoff and ends the run. */
  signal?: AbortSignal;
  /** An error that this throws is ignored. */
  onEvent?(event: RunEvent): void;
  /** Asked at a limit, once the host has ended, before another takes over. Default: `go`. */
  decide?(choice: { limited: HostLimit; next: string }): Promise<"go" | "wait" | "quit">;
  /** Asked when `from` fits several sessions. */
  choose?: ChooseSession;
}

export interface HostLimit {
  host: string;
  /** ISO 8601. Absent when the host did not say. */
  resetsAt?: string;
  /** ISO 8601: when Baton will try it again. */
  retryAt: string;
}

/** One host's turn at the work. */
export interface Leg {
  host: string;
  /** Null when the host recorded none. */
  session: string | null;
  ending: SessionEnding;
  /** The handoff that holds the work as this leg left it. */
  handoff: string | null;
  startedAt: string;
  endedAt: string;
}

/** More kinds may be added: ignore those that you do not know. */
export type RunEvent =
  | { type: "starting"; host: string; handoff?: string; resumes?: string; verification?: Verification }
  | { type: "ended"; leg: Leg; resetsAt?: string }
  | { type: "waiting"; limits: HostLimit[]; until: string }
  | { type: "skipped"; host: string; cause: string }
  | { type: "warning"; message: string };

export type RunReason =
  | "finished"
  | "quit"
  | "question"
  | "error"
  | "stopped"
  | "drift"
  | "limited"
  | "no-progress"
  | "max-legs"
  | "until";

export interface Ran {
  legs: Leg[];
  /** How the work stands: as the last leg ended, unless the run was stopped or no host could start. */
  ending: SessionEnding;
  /** Why the run ended. */
  reason: RunReason;
  /** The same for a person. */
  message: string;
  /** The newest handoff of the work. */
  handoff: string | null;
  /** The session that holds it, to give a later run as `from`. */
  session: string | null;
  /** The hosts that could not start. */
  skipped: { host: string; cause: string }[];
  /** When the run ended instead of waiting: each host's limit. */
  limits?: HostLimit[];
  /** With the reason `quit`: the host's exit status. */
  status?: number;
}

export type Conclusion = Pick<Ran, "reason" | "message" | "limits" | "status">;

/** A session, and the host or profile that has it. */
export interface HeldSession extends SessionInfo {
  host: string;
}
