import type { Place } from "../system/index.js";

export interface Task {
  title: string;
  description?: string;
  status: "open" | "active" | "done";
}

/** `unknown`: the transcript has no result, or no exit status, for it. */
export type CommandOutcome = "passed" | "failed" | "declined" | "running" | "unknown";

/** What happened in a session, in the same terms for every host. Text is not yet redacted. */
export type SessionEvent =
  | {
      type: "user";
      text: string;
      /** Absent for a prompt. */
      via?: "answer" | "rejection" | "plan-approval";
      /** The question that was answered, or the call that was rejected. */
      about?: string;
      /** The paths of the files and images that came with it. */
      attachments?: string[];
    }
  | { type: "agent"; text: string }
  | {
      type: "command";
      command: string;
      /** A later event for the same command ends a `running` one. */
      outcome: CommandOutcome;
      exitCode?: number;
      output: string;
      /** Where it ran, when that is known and is not the session's directory. */
      cwd?: string;
      subagent?: boolean;
    }
  | {
      type: "file";
      /** Only calls that succeeded, and writes that the user or a permission rule `declined`. */
      action: "read" | "created" | "edited" | "deleted" | "declined";
      /** Absolute, or relative to the session's directory. */
      path: string;
      /** What an edit took out and put in, where known. A later edit that does the opposite is a revert. */
      change?: { removed: string; added: string };
      subagent?: boolean;
    }
  /** The whole list as it now stands. */
  | { type: "tasks"; tasks: Task[] }
  | { type: "plan"; text: string; approved: boolean; path?: string }
  | { type: "skill"; name: string }
  /** An instruction file that applied. */
  | { type: "instructions"; path: string }
  | { type: "compaction"; summary?: string }
  /** A handoff was delivered to the session at this point. */
  | { type: "handoff"; id: string };

/** One call of any tool, with its result. Text is not yet redacted. */
export interface SessionCall {
  /** As the host names the tool. An MCP tool is `server.tool`. */
  name: string;
  input: Readonly<Record<string, unknown>>;
  /** For a subagent's call, its report. */
  output: string;
  outcome: CommandOutcome;
  /**
   * `event`: session events already tell what it did, as for a shell command, an edit or a task list.
   * `search` looks in the project, and `fetch` on the web. `other` may have had an effect outside the tree.
   */
  kind: "event" | "search" | "fetch" | "subagent" | "other";
  /** Whether a subagent made the call. */
  subagent?: boolean;
}

/** Text that reached the model in the user's place, and is not the user's. */
export interface SessionNotice {
  from: "agent" | "schedule" | "host";
  /** The sender's name, where the host records one. */
  name?: string;
  text: string;
}

/** How the last turn ended. `mid-turn`: the transcript stops with work under way. */
export type SessionEnding =
  "finished" | "usage-limit" | "context-full" | "error" | "interrupted" | "mid-turn";

export interface SessionInfo {
  id: string;
  /** The file that holds the session, and perhaps others. */
  path: string;
  /** Where the session last worked. */
  cwd?: string;
  /** Where it began, if it has moved since. Some hosts resume a session only from there. */
  startedIn?: string;
  /** As the transcript last recorded it. */
  branch?: string;
  /** The commit that the transcript recorded. The session may have made others since. */
  commit?: string;
  /** ISO 8601: the time of the last record. */
  updatedAt: string;
  ending: SessionEnding;
  /** ISO 8601. With the ending `usage-limit`, where the host records when the limit resets. */
  resetsAt?: string;
  /** Started by a script, not by a person at a terminal. */
  headless: boolean;
  /** A program began it for a purpose of its own, as an automation or a one-shot review does. */
  automated?: boolean;
  /** The host still has it open. Absent where that cannot be told. */
  open?: boolean;
  lastRequest?: string;
}

export interface SessionReading extends SessionInfo {
  /** ISO 8601: the time of the first record. */
  startedAt?: string;
  /** How many of the user's turns lie on branches that were left out. */
  turnsLeftOut?: number;
  /** Such as the count of damaged lines. */
  warnings: string[];
}

export interface SessionQuery extends Place {
  /** Only sessions that ran in this directory or below it. */
  within?: string;
  /** Like `within`, for several directories. Baton checks the result, so ignoring this only costs time. */
  withinAny?: readonly string[];
  /** Only sessions whose id starts with this. Ids keep their case. */
  id?: string;
  /** Only this many of the newest are needed. Giving more only costs time. */
  limit?: number;
  /** Told of a session that cannot be read, with the cause. */
  onWarning?(message: string): void;
  /** Called now and then with the share of the files that were looked at, from 0 to 1. */
  onProgress?(share: number): void;
}

export interface ReadOptions extends Place {
  /** Which session to read, where the file holds several. Baton gives it whenever it knows it. */
  id?: string;
  onEvent(event: SessionEvent): void;
  /** Called once for every tool call, in order with the events and after those that the call gave rise to. */
  onCall?(call: SessionCall): void;
  /** Called in order with the events. */
  onNotice?(notice: SessionNotice): void;
  /** The output of a command that only printed a file is not needed, and may be left empty. */
  skim?: boolean;
  /** Called now and then with the share read, from 0 to 1. */
  onProgress?(share: number): void;
}

export interface Sessions {
  /** The project's instruction files that the host loads by itself, which a transcript need not mention. */
  instructionFiles?: readonly string[];
  /** False for a host that records calls without their results. Default: true. */
  recordsResults?: boolean;
  /** The id of the session whose agent is running this process. */
  calling(place: Place): string | undefined;
  /** Newest first, never a subagent's, reading only the ends of each transcript. */
  list(query: SessionQuery): Promise<SessionInfo[]>;
  /** Whether the file is one of this host's transcripts. */
  detect(path: string): Promise<boolean>;
  /** Emits the events of the live branch in order, in bounded memory. */
  read(path: string, options: ReadOptions): Promise<SessionReading>;
}
