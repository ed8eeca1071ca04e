import type { RedactedHandoff } from "../model/index.js";
import type { Place } from "../system/index.js";

export interface LaunchRequest extends Place {
  id: string;
  handoff: RedactedHandoff;
  /** The marked handoff, within budget. It must reach the first model request with nothing in it expanded. */
  text: string;
  /** A private file that holds `text`. */
  file: string;
  /** One marked line that tells the successor to carry on. */
  prompt: string;
  /** The host's executable. */
  program: string;
  /** The user's own arguments for the host. */
  args: readonly string[];
  headless: boolean;
  /** Resume this session of the host instead of starting one. */
  resumeSession?: string;
}

export interface Launch {
  command: string;
  args: string[];
  /** Piped to the host, which otherwise inherits the terminal. */
  stdin?: string;
  warnings: string[];
}

/** Delivery to a host that is started with the handoff in hand. */
export interface Launcher {
  kind: "launch";
  /** The name of the host's executable on PATH. */
  program: string;
  prepare(request: LaunchRequest): Promise<Launch>;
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
