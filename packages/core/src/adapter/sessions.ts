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
    }
  | { type: "agent"; text: string }
  | {
      type: "command";
      command: string;
      /** A later event for the same command ends a `running` one. */
      outcome: CommandOutcome;
      exitCode?: number;
      output: string;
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

/** How the last turn ended. `mid-turn`: the transcript stops with work under way. */
export type SessionEnding =
  "finished" | "usage-limit" | "context-full" | "error" | "interrupted" | "mid-turn";

export interface SessionInfo {
  id: string;
  /** The transcript. */
  path: string;
  cwd?: string;
  /** As the transcript last recorded it. */
  branch?: string;
  /** The commit that the transcript recorded. The session may have made others since. */
  commit?: string;
  /** ISO 8601: the time of the last record. */
  updatedAt: string;
  ending: SessionEnding;
  /** Started by a script, not by a person at a terminal. */
  headless: boolean;
  lastRequest?: string;
}

export interface SessionReading extends SessionInfo {
  /** ISO 8601: the time of the first record. */
  startedAt?: string;
  /** Such as the count of damaged lines. */
  warnings: string[];
}

export interface SessionQuery extends Place {
  /** Only sessions that ran in this directory or below it. */
  within?: string;
  /** Only sessions whose id starts with this. */
  id?: string;
  /** Called now and then with the share of the files that were looked at, from 0 to 1. */
  onProgress?(share: number): void;
}

export interface ReadOptions extends Place {
  onEvent(event: SessionEvent): void;
  /** The output of a command that only printed a file is not needed, and may be left empty. */
  skim?: boolean;
  /** Called now and then with the share read, from 0 to 1. */
  onProgress?(share: number): void;
}

export interface Sessions {
  /** The project's instruction files that the host loads by itself, which a transcript need not mention. */
  instructionFiles?: readonly string[];
  /** The id of the session whose agent is running this process. */
  calling(place: Place): string | undefined;
  /** Newest first, never a subagent's, reading only the ends of each transcript. */
  list(query: SessionQuery): Promise<SessionInfo[]>;
  /** Whether the file is one of this host's transcripts. */
  detect(path: string): Promise<boolean>;
  /** Emits the events of the live branch in order, in bounded memory. */
  read(path: string, options: ReadOptions): Promise<SessionReading>;
}
