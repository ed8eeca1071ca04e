import type { Env } from "../system/index.js";
import type { Launcher, Saver } from "./deliver.js";
import type { Location, ProjectPlace, Records } from "./discovery.js";
import type { Format } from "./format.js";
import type { Hooks } from "./hooks.js";
import type { Installer } from "./install.js";
import type { Sessions } from "./sessions.js";
import type { Threads } from "./threads.js";

/** A host. Only the name and the format are required; the rest are capabilities. */
export interface Adapter {
  /** Lower case. It is the host's and the format's name on the command line. */
  name: string;
  /** The host's name for people. Default: `name`. */
  label?: string;
  format: Format;
  sessions?: Sessions;
  deliver?: Launcher | Saver;
  hooks?: Hooks;
  install?: Installer;
  threads?: Threads;
  records?: Records;
  /** Where the host, or another tool for it, keeps handoffs. */
  locations?(place: ProjectPlace): Location[];
  /** The temp directories that the host's sandbox gives its commands, where Baton may have had to save. */
  sandboxTemps?(env: Env): string[];
  /** Whether a path, relative to the top of the tree, is the host's own state. A change to it is no drift. */
  isState?(path: string): boolean;
  /** What a user types in this host to resume a handoff. */
  resumeLine?(source: string): string;
}

export function labelOf(adapter: Adapter): string {
  return adapter.label ?? adapter.name;
}
