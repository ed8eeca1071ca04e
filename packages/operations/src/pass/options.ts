import type { Launch } from "@baton-handoff/core";
import type { Verification } from "@baton-handoff/core/internal/workspace";
import type { Saved } from "../saving/save.js";
import type { ChooseSession } from "../sessions/choose.js";
import type { SessionSummary } from "../sessions/list.js";
import type { SourceInput } from "../sources/read.js";

export interface PassOptions {
  /** The host to pass the work to. */
  host: string;
  /** A handoff, a session id or a transcript. Default: the likeliest session. */
  source?: SourceInput;
  /** Look only at this host's sessions. */
  from?: string;
  /** Go on in the session's own folder, when that is in a worktree of this repository. Default: stay in `cwd`. */
  follow?: boolean;
  focus?: string;
  budget?: number;
  /** Return what the host would receive, and deliver nothing. */
  print?: boolean;
  /** Run the host without its interface. */
  headless?: boolean;
  /** Whether a person is at a terminal that the host can take over. */
  terminal?: boolean;
  acceptDrift?: boolean;
  /** Compare a stored handoff with this checkout, though it was made in another. */
  here?: boolean;
  /** First apply the patch of the handoff that is named. */
  applyPatch?: boolean;
  /** Resume the session that the work came from. */
  back?: boolean;
  /** Consent in advance to what the host's adapter asks. It does not accept drift. */
  yes?: boolean;
  /** For the host's command line. Default: the `args` setting. */
  args?: readonly string[];
  /** The values of the host's own flags, such as `unit`. */
  hostOptions?: Readonly<Record<string, string | undefined>>;
  choose?: ChooseSession;
  /** Asks the user, with the answer to offer. Without it the answer is no. */
  confirm?(question: string, offered?: boolean): Promise<boolean>;
  /**
   * Starts the host, and resolves once it has started. Only then does the session count as passed on. Without
   * this it counts at once, and the caller runs `launch`.
   */
  start?(launch: Launch, passed: Passed): Promise<void>;
}

/** With `print`, the host may be left out. */
export type PassRequest = Omit<PassOptions, "host"> & { host?: string };

export interface Passed extends Verification {
  /** Null when drift stopped the pass before anything was saved. */
  id: string | null;
  path: string | null;
  /** Empty for text that was printed for no host in particular. */
  host: string;
  /** Whether the host has the handoff. With `launch`, it has once the caller has run that. */
  delivered: boolean;
  /** True when drift stopped the pass. */
  stopped: boolean;
  warnings: string[];
  /** The session that was captured. */
  session?: SessionSummary;
  /** Present unless a stored handoff was named. */
  saved?: Saved;
  /** What `applyPatch` did, and the files that it wrote or deleted. */
  patch?: "applied" | "already-applied";
  patchedFiles?: string[];
  /** True when an earlier pass had saved the same handoff. */
  reused?: boolean;
  /** The id of a newer handoff of the same work. */
  supersededBy?: string;
  /** Where the work goes on, when `follow` led away from `cwd`. */
  directory?: string;
  /** The id of the session that the work returns to. */
  resumed?: string;
  /** What the host would receive: with `print`, or when Baton cannot start it. */
  text?: string;
  /** What to run in a terminal, when there is none here. */
  command?: string;
  /** What a host that is not started did with the handoff. */
  receipt?: { message: string; path?: string };
  /** The host's command line, for the caller to run. */
  launch?: Launch;
}
