import type {
  CommandOutcome,
  SessionCall,
  SessionEvent,
  SessionNotice,
  SessionReading,
  Task,
} from "../../adapter/sessions.js";
import type { RawText } from "../redactor.js";
import type { Reach } from "./reach.js";
import type { CommandShape } from "./shell.js";

export type EventOf<Type extends SessionEvent["type"]> = Extract<SessionEvent, { type: Type }>;

/** `at` is a position among the session's events. */
export interface Timed {
  at: number;
}

export interface UserTurn extends Timed {
  /** From 1, counting the turns that the digest had no room for. */
  number: number;
  text: RawText;
  via?: EventOf<"user">["via"];
  /** What it answers: a question, a call, or the agent's last message when the turn is short. */
  about?: RawText;
  /** Whether the agent ran a command or touched a file before the next turn. */
  worked?: boolean;
  /** Added to a call of Baton's skill. */
  toBaton?: boolean;
  /** The agent had reported on the turn before, so this one may begin other work. */
  followsReport?: boolean;
}

export interface AgentMessage extends Timed {
  text: RawText;
  /** Why it is worth quoting later. A `reason` is the message before a revert that explains nothing itself. */
  sign?: "revert" | "dead-end" | "reason" | "after-failure";
  /** The last of its turn. */
  closesTurn?: boolean;
}

export interface Run extends Timed, CommandShape {
  command: RawText;
  outcome: CommandOutcome;
  exitCode?: number;
  output?: RawText;
  subagent: boolean;
  /** When the same command last passed, before this run. */
  passedAt?: number;
  /** When files last changed before this run. */
  changedAt: number;
}

export interface Commit extends Timed {
  hash?: string;
  subject: string;
  /** Where it was made, when that is not the session's directory. */
  directory?: string;
}

export interface Checkout {
  /** The branch that git last named or switched to. It has no name after a switch that named none plainly. */
  branch?: Timed & { name?: string };
  /** A command may have left HEAD at another commit. */
  hasMoved: boolean;
}

export interface FileChange extends Timed {
  path: string;
  created: boolean;
  deleted: boolean;
  /** Each of its edits was followed by the opposite one. */
  undone: boolean;
  bySubagentOnly: boolean;
}

/** Something that the agent said, did or was told. */
export type Step = Timed & { reach?: Reach; beforeGap?: boolean } & (
    | { type: "said"; message: AgentMessage }
    | { type: "command"; run: Run }
    | {
        type: "file";
        action: EventOf<"file">["action"];
        path: string;
        change?: Record<"removed" | "added", RawText>;
      }
    | ({ type: "call"; input: RawText; output: RawText } & Pick<SessionCall, "name" | "kind" | "outcome">)
    | ({ type: "notice"; text: RawText } & Pick<SessionNotice, "from" | "name">)
    | { type: "tasks"; changed: Task[] }
  );

export type StepOf<Type extends Step["type"]> = Extract<Step, { type: Type }>;

/** What a capture needs of a session, in bounded memory. Its text is not yet redacted. */
export interface SessionDigest {
  session: SessionReading;
  /** The ids of the handoffs that it received, in order. */
  parents: string[];
  /** Too little happened to be worth saving unasked. */
  trivial: boolean;
  /** When Baton was last asked for a handoff. */
  handingOffAt?: number;
  /** When a file was last changed, or a command or a call did more than look. */
  workedAt: number;
  recordsResults?: boolean;
  deliveries: (Timed & { id: string })[];
  turns: UserTurn[];
  messages: AgentMessage[];
  /** The latest run of each command, oldest first. */
  runs: Run[];
  /** Least recently changed first. */
  files: FileChange[];
  reads: (Timed & { path: string })[];
  /** Files that the agent was not allowed to write. */
  declined: (Timed & { path: string })[];
  /** Oldest first: the last few hundred, and older ones that reached outside the tree. */
  steps: Step[];
  commits: Commit[];
  checkout: Checkout;
  pullRequests: (Timed & { url: string })[];
  tasks?: Timed & { list: Task[] };
  /** Those of earlier lists too. */
  doneTasks: (Timed & { title: string })[];
  /** The latest approved plan, and a later one that was not approved. */
  plans: (Timed & { text: RawText; approved: boolean; path?: string })[];
  skills: (Timed & { name: string })[];
  instructions: string[];
  /** The latest readable compaction summary. */
  summary?: Timed & { text: RawText; replacesTurns: boolean };
}
