import type { Env, Place } from "../system/index.js";

/** What the user has allowed once and for all. */
export interface StandingAuthorization {
  freshThread: boolean;
  archiveSource: boolean;
}

/** A Goal keeps a thread working by itself for as long as it is `active`. */
export type GoalStatus = "active" | "paused" | "complete" | "blocked" | "none" | "unknown";

export interface ThreadFacts {
  cwd: string;
  /** A turn is running. */
  busy: boolean;
  archived: boolean;
}

/** A connection to the host. Every method ends within a time limit, and fails with a `BatonError`. */
export interface ThreadService {
  /** Whether the user's own sessions use this service too, so that a turn goes on after `close`. */
  shared: boolean;
  /** A new thread in the directory that was connected in, holding only `text`, with nothing in it expanded. */
  create(text: string): Promise<string>;
  /** Adds `text` to a thread in the same way. */
  append(threadId: string, text: string): Promise<void>;
  /** Runs a turn to its end, and returns the model's last message. */
  ask(threadId: string, prompt: string): Promise<string>;
  /** Starts a turn and leaves it running. */
  begin(threadId: string, prompt: string): Promise<void>;
  /** Titles a thread after its goal, and returns the title. */
  name(threadId: string, goal: string): Promise<string>;
  /** Pins a thread, and returns the title that the host's pinned list then shows for it. */
  pin(threadId: string): Promise<string | undefined>;
  /** Undefined when the host has no such thread. */
  read(threadId: string): Promise<ThreadFacts | undefined>;
  goal(threadId: string): Promise<GoalStatus>;
  pauseGoal(threadId: string): Promise<void>;
  archive(threadId: string): Promise<void>;
  close(): Promise<void>;
}

/** A host whose conversations a program can start, list and archive. */
export interface Threads {
  /** From the user's global instructions for the host, never from a repository. Quick enough for a hook. */
  standing(env: Env): StandingAuthorization;
  connect(place: Place): Promise<ThreadService>;
  /** The command that opens a thread, and submits `prompt` if there is one. */
  openCommand(threadId: string, prompt?: string): string[];
  archiveCommand(threadId: string): string[];
  restoreCommand(threadId: string): string[];
}
