import type { RedactedHandoff } from "../model/index.js";
import type { Env, Place } from "../system/index.js";
import type { Launcher, Saver } from "./deliver.js";
import type { Location, ProjectPlace, Records } from "./discovery.js";
import type { Format } from "./format.js";
import type { Hooks } from "./hooks.js";
import type { Installer } from "./install.js";
import type { Sessions } from "./sessions.js";
import type { Threads } from "./threads.js";

/** The session behind an MCP call, as the variables that the host gives a shell call. */
export interface Caller {
  env: Env;
  /** The session's workspace roots. */
  directories: string[];
}

/** A coding agent or harness. Only the name is required; the rest are capabilities. */
export interface Host {
  /** Lower case. It is the host's and the format's name on the command line. */
  name: string;
  /** The host's name for people. Default: `name`. */
  label?: string;
  format?: Format;
  sessions?: Sessions;
  /** Without it, `pass` prints the handoff for the user to paste. */
  deliver?: Launcher | Saver;
  hooks?: Hooks;
  install?: Installer;
  threads?: Threads;
  records?: Records;
  /** The variables that move the host's files. Other hosts forward them to Baton's MCP server. */
  variables?: readonly string[];
  /** The variable that gives the host another account's folder. A profile of this host sets it. */
  accountVariable?: string;
  /** On a profile from the user's settings: the name of the host that it runs, whose sessions it lists under its own name. */
  profileOf?: string;
  /** `doctor` warns when the host's program is older than `version`. `lost` is a sentence on what fails then. */
  oldestSupported?: { version: string; lost: string };
  /** Fits a handoff to this project before `convert` writes it in the host's format. */
  prepareConversion?(
    handoff: RedactedHandoff,
    place: ProjectPlace,
  ): Promise<{ handoff: RedactedHandoff; warnings: string[] }>;
  /** Reads an MCP call's `_meta`. Undefined when the call came from another host. */
  caller?(meta: unknown, place: Place): Caller | undefined;
  /** Where the host, or another tool for it, keeps handoffs. */
  locations?(place: ProjectPlace): Location[];
  /** The temp directories that the host's sandbox gives its commands, where Baton may have had to save. */
  sandboxTemps?(env: Env): string[];
  /** Whether a path, relative to the top of the tree, is the host's own state. A change to it is no drift. */
  isState?(path: string): boolean;
  /** What a user types in this host to resume a handoff. */
  resumeLine?(source: string): string;
}

/** A host that has a document format of its own. */
export interface Adapter extends Host {
  format: Format;
}

export function labelOf(host: Host): string {
  return host.label ?? host.name;
}

/** The name under which hooks, handoffs and Baton's state know a host, whichever of its accounts this is. */
export function baseNameOf(host: Host): string {
  return host.profileOf ?? host.name;
}
