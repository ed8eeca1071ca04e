import type { RedactedHandoff } from "../model/index.js";
import type { Env, Place } from "../system/index.js";
import type { SessionInfo } from "./sessions.js";

/** How to start a host, whatever it is given to work on. */
export interface StartRequest extends Place {
  /** The host's executable. */
  program: string;
  /** The user's own arguments for the host. */
  args: readonly string[];
  headless: boolean;
  /** The first message. Without one the host opens idle. */
  prompt?: string;
  /** Resume this session of the host instead of starting one. */
  resumeSession?: string;
  /** The file that holds `resumeSession`, for a host that resumes by path. */
  resumePath?: string;
  /** Baton will end the host at a limit, so it must neither work on in a daemon nor continue by itself. */
  supervised?: boolean;
}

export interface LaunchRequest extends StartRequest {
  id: string;
  handoff: RedactedHandoff;
  /** The marked handoff, within budget. It must reach the first model request with nothing in it expanded. */
  text: string;
  /** A private file that holds `text`. */
  file: string;
  /** One marked line that tells the successor to carry on. */
  prompt: string;
}

export interface Launch {
  command: string;
  args: string[];
  /** Piped to the host, which otherwise inherits the terminal. */
  stdin?: string;
  /** The directory to start it in. */
  cwd?: string;
  /** Variables to set for it, on top of the caller's. */
  env?: Env;
  /** The session that it will work in, where that is known beforehand. */
  sessionId?: string;
  /** Files and folders that were written for this launch alone. Baton removes them when the host exits. */
  temporary?: string[];
  warnings: string[];
}

/** How a host's process ended. */
export interface HostExit {
  /** Null when a signal ended it. */
  code: number | null;
  /** The end of what a headless run wrote to standard error. */
  stderr: string;
}

/** A host that Baton has started. */
export interface HostProcesses extends Place {
  /** Its process and those below it, parents first. After its exit, those that were last seen. */
  pids: readonly number[];
  /** The start of what a headless run wrote to standard error. */
  stderr: string;
}

/** Delivery to a host that is started with the handoff in hand. */
export interface Launcher {
  kind: "launch";
  /** The name of the host's executable on PATH. */
  program: string;
  prepare(request: LaunchRequest): Promise<Launch>;
  /** Starts the host with no handoff. */
  start?(request: StartRequest): Promise<Launch>;
  /** Throws, with the cause, if the host could not start like this. It must not call a model. */
  check?(request: StartRequest): Promise<unknown>;
  /** The id of the session that these processes have open now, where the host leaves a trace of that. */
  currentSession?(host: HostProcesses): Promise<string | undefined>;
  /** For a host that records no limit in its session: the ending that its exit shows, if any. */
  readExit?(exit: HostExit): Pick<SessionInfo, "ending" | "resetsAt"> | undefined;
}

export interface SaveRequest extends Place {
  id: string;
  handoff: RedactedHandoff;
  /** The values of the flags in `Saver.options`, by name. */
  options: Readonly<Record<string, string | undefined>>;
  /** Asks the user. False when there is nobody to ask and no `--yes`. */
  confirm(question: string): Promise<boolean>;
}

export interface Receipt {
  /** What was saved and where, for the user. */
  message: string;
  /** The file that was written, if one was. */
  path?: string;
  warnings: string[];
}

/** Delivery to a host that picks the handoff up from a place of its own. */
export interface Saver {
  kind: "save";
  /** Flags that `baton pass` accepts for this host. */
  options?: readonly { name: string; value: string; description: string }[];
  save(request: SaveRequest): Promise<Receipt>;
}
