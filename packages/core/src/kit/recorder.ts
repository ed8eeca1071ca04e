import type {
  ReadOptions,
  SessionCall,
  SessionEnding,
  SessionEvent,
  SessionInfo,
  SessionNotice,
  SessionReading,
} from "../adapter/sessions.js";
import { BatonError, countOf } from "../system/index.js";
import type { Json } from "./json.js";
import { interpret, nameCall, type ToolCall, type ToolResult, type ToolTable } from "./tools.js";
import { MarkFilter } from "./transcripts/marks.js";

/** What stands for a picture in the user's words. */
export const imagePlaceholder = "[image]";

/** What a record may say about its session. */
export type SessionFacts = Partial<
  Pick<SessionInfo, "cwd" | "branch" | "commit" | "headless" | "automated" | "open">
>;

/** Takes what happened in a session, in order, and turns it into events. */
export interface Recorder {
  /**
   * Text submitted as the user's, raw: Baton's own marks are taken out here. Calls that still have no result
   * are reported as `unknown`, unless the user typed it in `midTurn`.
   */
  prompt(text: string, options?: { attachments?: string[]; midTurn?: boolean }): void;
  /** The user's answer to a question that the agent asked with a tool. */
  answer(question: string, text: string): void;
  /** Text from another agent, a schedule or the host that reached the model in the user's place. */
  notice(notice: SessionNotice): void;
  /** Text that only matters if it holds a handoff, such as an attached file or a hook's output. */
  context(text: string): void;
  /** What the agent said to the user. Not its reasoning. */
  say(text: string): void;
  /** The start of a tool call. Name an MCP tool `server.tool`. `cwd` is where the shell stands. */
  call(id: string, name: string, input: Json, cwd?: string): void;
  /** The result of the call with this id. A second result, or one for no known call, is ignored. */
  result(id: string, result: ToolResult): void;
  /** The end of a call whose result named this `job`. */
  jobEnded(job: string, result: ToolResult): void;
  /** Any other event, such as a compaction or a plan. */
  emit(event: SessionEvent): void;
  /** How the session ends if nothing follows. `say` implies `finished`; a prompt, call or result, `mid-turn`. */
  ending(ending: SessionEnding, resetsAt?: string): void;
  /** Facts that hold from here on. Those left undefined stay as they were. */
  describe(facts: SessionFacts): void;
  /** Counts turns of the user's that a rewind dropped. */
  leftOut(turns: number): void;
  /** Counts a record of a type that the reader does not know, for a warning that names the host. */
  unknown(type: string): void;
  /** Something that the user should know about this reading. */
  warn(message: string): void;
  /** The recorder of a subagent, the same for the same id. Only its calls count, and never as the user's. */
  subagent(id: string): Recorder;
}

/** What a recorder needs to know of a host. */
export interface RecordedHost {
  /** The host's name for people, for warnings. */
  label: string;
  tools: ToolTable;
  /** False for a host that records no results: each call is reported at once, and its edits are believed. */
  recordsResults?: boolean;
}

/** What a recorder has learned of a session by its end. */
export type Recorded = SessionFacts &
  Pick<SessionReading, "ending" | "resetsAt" | "lastRequest" | "turnsLeftOut" | "warnings">;

/** A recorder in the hands of the reader that made it. */
export interface Recording extends Recorder {
  /** Reports the calls that have no result. Throws when nothing but unknown records was seen. */
  finish(): Recorded;
}

/** What the recorders of a session's agents share. */
interface SessionState {
  host: RecordedHost;
  marks: MarkFilter;
  facts: SessionFacts;
  onCall: ReadOptions["onCall"];
  agents: Map<string, AgentRecorder>;
  warnings: Set<string>;
  unknown: { count: number; types: Set<string> };
  /** Whether anything was said or called. */
  hasTurn: boolean;
}

type StartedCall = Pick<ToolCall, "name" | "input" | "cwd">;

const noResult: ToolResult = { text: "", outcome: "unknown" };
const maxNamedTypes = 5;
const maxOpenCalls = 1000;

/** Copies the facts that are defined. */
export function addFacts<Facts extends object>(known: Facts, facts: Partial<Facts>): Facts {
  for (const key in facts) if (facts[key] !== undefined) known[key] = facts[key];
  return known;
}

export function newerFormatWarning(label: string): string {
  return `This version of ${label} may be newer than Baton knows. Update Baton, and check the handoff.`;
}

class AgentRecorder implements Recording {
  private readonly session: SessionState;
  private readonly isSubagent: boolean;
  private readonly waiting = new Map<string, StartedCall>();
  private readonly jobs = new Map<string, ToolCall>();
  private readonly facts: SessionFacts;
  private end: Pick<SessionInfo, "ending" | "resetsAt"> | undefined;
  private turnsLeftOut = 0;

  constructor(session: SessionState, isSubagent: boolean) {
    this.session = session;
    this.isSubagent = isSubagent;
    this.facts = isSubagent ? {} : session.facts;
  }

  prompt(text: string, { attachments, midTurn }: Parameters<Recorder["prompt"]>[1] = {}): void {
    if (!text.trim() && !attachments?.length) return;
    if (!midTurn) this.abandonCalls();
    this.ending("mid-turn");
    this.emit(attachments?.length ? { type: "user", text, attachments } : { type: "user", text });
  }

  answer(question: string, text: string): void {
    this.emit({ type: "user", text, via: "answer", about: question });
  }

  notice(notice: SessionNotice): void {
    if (!this.isSubagent) this.session.marks.notice(notice);
  }

  context(text: string): void {
    if (!this.isSubagent) this.session.marks.context(text);
  }

  say(text: string): void {
    if (!text.trim()) return;
    this.ending("finished");
    this.emit({ type: "agent", text: text.trim() });
  }

  call(id: string, name: string, input: Json, cwd?: string): void {
    this.session.hasTurn = true;
    this.ending("mid-turn");
    if (this.waiting.size >= maxOpenCalls) this.abandonCalls();
    this.waiting.set(id, { name, input, cwd });
    if (this.session.host.recordsResults === false) this.abandonCalls();
  }

  result(id: string, result: ToolResult): void {
    this.ending("mid-turn");
    const started = this.waiting.get(id);
    if (!started) return;
    this.waiting.delete(id);
    const call = joinResult(started, result);
    if (call.job) this.jobs.set(call.job, call);
    this.report(call);
  }

  jobEnded(job: string, result: ToolResult): void {
    const started = this.jobs.get(job);
    if (!started) return;
    this.jobs.delete(job);
    const call = joinResult(started, result);
    // A command's end is an event. For any other tool, a second call is the only way to give the result.
    if (this.emitEvents(call) !== "event") this.report(call);
  }

  emit(event: SessionEvent): void {
    this.session.hasTurn = true;
    if (event.type === "command" && event.cwd && event.cwd === this.session.facts.cwd) {
      const { command, outcome, exitCode, output, subagent } = event;
      this.emit({ type: "command", command, outcome, exitCode, output, subagent });
    } else if (!this.isSubagent || (event.type === "user" && event.via)) {
      // The user answers a subagent's questions and permission prompts too.
      this.session.marks.event(event);
    } else if (event.type === "command" || event.type === "file") {
      this.session.marks.event({ ...event, subagent: true });
    }
  }

  ending(ending: SessionEnding, resetsAt?: string): void {
    this.end = { ending, resetsAt };
  }

  describe(facts: SessionFacts): void {
    addFacts(this.facts, facts);
  }

  leftOut(turns: number): void {
    this.turnsLeftOut += turns;
  }

  unknown(type: string): void {
    const { unknown } = this.session;
    unknown.count++;
    // The type is quoted in a warning, so it must not be free text.
    if (unknown.types.size < maxNamedTypes && /^[a-z$][a-z_$./:-]{0,39}$/i.test(type))
      unknown.types.add(type);
  }

  warn(message: string): void {
    this.session.warnings.add(message);
  }

  subagent(id: string): Recorder {
    const agent = this.session.agents.get(id) ?? new AgentRecorder(this.session, true);
    this.session.agents.set(id, agent);
    return agent;
  }

  finish(): Recorded {
    const { agents, hasTurn, host, marks, unknown, warnings } = this.session;
    for (const agent of [...agents.values(), this]) agent.abandonCalls();
    if (unknown.count > 0) {
      const types = unknown.types.size > 0 ? ` (${[...unknown.types].join(", ")})` : "";
      const skipped = `Skipped ${countOf(unknown.count, "record")} of an unknown kind${types}.`;
      const message = `${skipped} ${newerFormatWarning(host.label)}`;
      if (!this.end || !hasTurn)
        throw new BatonError("unsupported-version", `Found no turn in this session. ${message}`);
      warnings.add(message);
    }
    return {
      ...this.facts,
      ...(this.end ?? { ending: "finished" }),
      lastRequest: marks.lastRequest,
      turnsLeftOut: this.turnsLeftOut || undefined,
      warnings: [...warnings],
    };
  }

  private abandonCalls(): void {
    if (this.waiting.size === 0) return;
    for (const started of this.waiting.values()) this.report(joinResult(started, noResult));
    this.waiting.clear();
  }

  private emitEvents(call: ToolCall): SessionCall["kind"] {
    const { tools, recordsResults } = this.session.host;
    const tool = Object.hasOwn(tools, call.name) ? tools[call.name] : undefined;
    const { kind, events } = interpret(tool, call, call.outcome === "passed" || recordsResults === false);
    for (const event of events) this.emit(event);
    if (call.feedback) {
      this.emit({ type: "user", text: call.feedback, via: "rejection", about: nameCall(tool, call) });
    }
    return kind;
  }

  private report(call: ToolCall): void {
    const kind = this.emitEvents(call);
    const { name, input, text: output, outcome } = call;
    const reported: SessionCall = { name, input, output, outcome, kind };
    if (this.isSubagent) reported.subagent = true;
    this.session.onCall?.(reported);
  }
}

function joinResult({ name, input, cwd }: StartedCall, result: ToolResult): ToolCall {
  // Spelled out, as spreading objects of many shapes would take a tenth of the time of a large read.
  const { text, exitCode, job, created, feedback, details } = result;
  const outcome = result.outcome ?? (job ? "running" : exitCode ? "failed" : "passed");
  return { name, input, cwd, text, outcome, exitCode, job, created, feedback, details };
}

/** A recorder that reports to the callbacks that `Sessions.read` was given. */
export function createRecorder(
  host: RecordedHost,
  options: Pick<ReadOptions, "onEvent" | "onCall" | "onNotice">,
): Recording {
  const session: SessionState = {
    host,
    marks: new MarkFilter(options),
    facts: {},
    onCall: options.onCall,
    agents: new Map(),
    warnings: new Set(),
    unknown: { count: 0, types: new Set() },
    hasTurn: false,
  };
  return new AgentRecorder(session, false);
}
