import { join } from "node:path";
import type { HookEvent, Hooks } from "../adapter/index.js";
import { stateDirectory } from "../store/index.js";
import type { Env } from "../system/index.js";
import { type HookSettings, isIgnored, readHookSettings } from "./settings.js";
import { HookState, type SessionFacts } from "./state.js";

export interface SafetyJob {
  host: string;
  sessionId: string;
  /** As the host gave it. When it is absent or wrong, the session is found by its id. */
  transcript?: string;
  cwd: string;
  /** Set when the session has ended: it is saved only if it matters and has no handoff since `activeAt`. */
  ended?: { activeAt?: number };
}

export interface RestoreQuery {
  sessionId: string;
  cwd: string;
  /** After a clear: nothing is restored without a deliberate handoff made since this time. */
  deliberateSince?: number;
  /** The most that the text may measure. */
  limit: Hooks["contextLimit"];
}

/** One piece of work, by its newest handoff. Every text is one redacted line. */
export interface OfferedHandoff {
  id: string;
  createdAt: string;
  branch?: string;
  status?: string;
  nextAction?: string;
}

/** The slow part of the policy. A hook loads it only when it is needed. */
export interface LifecycleWork {
  save(job: SafetyJob): Promise<void>;
  /** The session's own handoff as marked text, if it has one. */
  restore(query: RestoreQuery): Promise<{ id: string; text: string } | undefined>;
  /** Records that a session has gone on from this handoff, so that it is offered no more. */
  recordPickup(id: string): Promise<void>;
  /** This project's latest handoffs that nobody has picked up, newest first. */
  listRecent(cwd: string): Promise<OfferedHandoff[]>;
  /** The command that passes the work of `host` to another, named in full. */
  suggestPass(host: string, cwd: string): Promise<string>;
  /** The usage limit that has just ended the session's turn. Undefined for throttling and other failures. */
  findLimit(job: SafetyJob): Promise<{ resetsAt?: string } | undefined>;
  /** Writes a failure to the hooks' log, without secrets. */
  logFailure(where: string, error: unknown): Promise<void>;
}

export interface Lifecycle {
  host: string;
  hooks: Hooks;
  env: Env;
  work: LifecycleWork;
  /** Runs `work.save` in a process that outlives the hook, and waits for it no longer than `waitMs`. */
  saveDetached(job: SafetyJob, waitMs: number): Promise<void>;
  /** Records a failure that the hook goes on from. */
  report(error: unknown): void;
}

/** What the policy works with while it handles one event. Changes to `facts` are saved afterwards. */
export interface EventContext extends Lifecycle {
  event: HookEvent;
  settings: HookSettings;
  state: HookState;
  facts: SessionFacts;
  /** The user's `ignore` setting names this project. */
  ignored: boolean;
}

export function hookStateRoot(env: Env): string {
  return join(stateDirectory(env), "sessions");
}

export function openHookState(
  { host, env, report }: Pick<Lifecycle, "host" | "env" | "report">,
  key: string,
): HookState {
  return new HookState(hookStateRoot(env), `${host}-${key}`, report);
}

export function openEventContext(event: HookEvent, lifecycle: Lifecycle): EventContext {
  const state = openHookState(lifecycle, event.sessionId);
  const settings = readHookSettings(lifecycle.env, lifecycle.report);
  const ignored = [event.cwd, event.startedIn].some(
    (directory) => directory && isIgnored(settings, directory),
  );
  return { ...lifecycle, event, state, facts: state.readFacts(), settings, ignored };
}
