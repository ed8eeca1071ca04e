import type { Env, Place } from "../system/index.js";

export interface ToolCall {
  /** The same at the call's start and at its end. */
  id: string;
  /** The command line of a shell call. */
  command?: string;
  /** Whether the tool edits files. */
  edits?: boolean;
  /** Whether the call only prepares work, as planning does, and so outdates no handoff. */
  prepares?: boolean;
}

/** A call that a `tool-start` reported, and no `tool-end` has. */
export interface StartedCall {
  id: string;
  /** Of the agent that made the call, which may be a subagent. */
  transcript: string;
  /** Milliseconds since 1970. */
  startedAt: number;
}

export interface HookSession {
  /** The root session's id, also when a subagent caused the event. */
  sessionId: string;
  /** Absent when the host keeps none. The file may not exist yet. */
  transcript?: string;
  cwd: string;
  subagent: boolean;
  /** Names the host's process, where that alone links a cleared session to the next. */
  process?: string;
  /** The model's context window in tokens, when the payload has it. */
  modelWindow?: number;
  /** Where the session began, for a host whose `cwd` follows the session. */
  startedIn?: string;
  /** The value of the host's `accountVariable`, when it is set. */
  accountFolder?: string;
  /** Whether a person is at the host's own interface. */
  attended?: boolean;
  /** The session is in a mode that lets the model plan, and change nothing. */
  planning?: boolean;
}

/** What a host's hook reported, in the same terms for every host. */
export type HookEvent = HookSession &
  (
    | { type: "start"; source: "startup" | "resume" | "fork" | "clear" | "compact" }
    /** `automatic`: the host sent it by itself, to continue after a usage limit or to deliver `Hooks.wakeSignal`. */
    | { type: "prompt"; text: string; automatic?: "continuation" | "wake" }
    /** Send it only for calls whose end is reported too, or which `turn-end` or `hasEnded` settles. */
    | { type: "tool-start"; call: ToolCall }
    | { type: "tool-end"; call: ToolCall }
    /** `running`: every call still under way, if the host knows. */
    | { type: "turn-end"; running?: ToolCall[] }
    | { type: "compacting" }
    /** Optional: a `start` after compaction counts too, and the two are not added up. */
    | { type: "compacted" }
    /** The turn ended at a usage limit or another API failure. */
    | { type: "failure" }
    | { type: "end"; cleared: boolean }
  );

export interface ContextUse {
  usedTokens: number;
  /** The window that compaction works from, which may be smaller than the model's. */
  window?: number;
  /** The host has not reported its window, so `window` is the smallest that fits `usedTokens`. */
  windowAssumed?: boolean;
  /** The token count at which the host compacts, where that is known to be well short of `window`. */
  compactsAt?: number;
  /** The fullest of the account's usage limits. */
  quota?: { usedPercent: number /** ISO 8601. */; resetsAt?: string };
}

export interface MeasureQuery extends Place {
  transcript: string;
  /** As a payload of this session last gave it. */
  modelWindow?: number;
}

/** Only `start`, `prompt` and `tool-end` get a reply with anything in it. */
export interface HookReply {
  /** For the model. */
  context?: string;
  /** For the user. */
  notice?: string;
  /** Only for an `automatic` prompt: it must not reach the model, and the user is shown this instead. */
  block?: string;
}

/**
 * A host's side of the lifecycle policy. It runs on every prompt and tool call, so it is synchronous,
 * and its module loads no library.
 */
export interface Hooks {
  /** Undefined for an event of no interest, and for another host's payload. */
  translate(payload: Readonly<Record<string, unknown>>, env: Env): HookEvent | undefined;
  /** Reads only the end of the transcript. Undefined until the model has answered once. */
  measure(query: MeasureQuery): ContextUse | undefined;
  /** For a host that fires no hook at the end of some calls: whether the transcript shows that one is over. */
  hasEnded?(call: StartedCall): boolean;
  /** What the hook prints. It may be empty. */
  answer(payload: Readonly<Record<string, unknown>>, reply: HookReply, env: Env): string;
  /**
   * For a host that shows nothing from the hook of a failure: text that, written to stderr with exit code 2,
   * comes back in a prompt. Blocking that prompt shows the user a message and makes no request.
   */
  wakeSignal?: string;
  /** The most context that the host passes on whole. */
  contextLimit: { size: number; unit: "characters" | "bytes" };
  /** What the user types to run the skill. */
  invocation: string;
  /** Whether every prompt after a compaction repeats the health instruction. */
  repeatsHealth: boolean;
  /** Whether the host's own files give standing authorization to move to a fresh context. */
  authorizes?(place: Place): boolean;
  /** Tells the model how to reach a fresh context once it has saved a handoff. Whole sentences. */
  describeHandover(place: Place, authorized: boolean): string;
}
