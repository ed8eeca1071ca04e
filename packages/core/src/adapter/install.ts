import type { Env, Place } from "../system/index.js";

export interface BundledFile {
  /** Relative, with forward slashes. */
  path: string;
  content: string | Uint8Array;
}

/** What differs between hosts in the one skill text. */
export interface SkillParts {
  /** The command line that runs the bundled CLI. */
  command: string;
  /** What the model must know to run `command`, in a sentence or two. */
  commandNote?: string;
  /** What every draft needs in this host, in a sentence or two. */
  draftNote?: string;
  /** What the user types to invoke the skill. */
  invocation: string;
  /** The skill's name, and any keys of the host's own. */
  frontmatter: { name: string } & Readonly<Record<string, string>>;
  /** Markdown that only this host needs, under `##` headings. It ends the skill. */
  hostSteps?: string;
}

/** What a plugin has to know of each host that Baton has. */
export interface KnownHost extends Pick<Installer, "findUnlistedPlugins"> {
  name: string;
  label: string;
  /** Whether `baton pass` starts it. */
  launched: boolean;
  /** The variables that move its files. */
  variables: readonly string[];
}

export interface InstallRequest extends Place {
  version: string;
  /** A durable directory that belongs to this host's installation. */
  directory: string;
  /** The built CLI: `baton.mjs`, `hook.cjs` and what they load. */
  runtime: readonly BundledFile[];
  skill(parts: SkillParts): string;
  skillOnly: boolean;
  /** Every host, this one included. */
  hosts?: readonly KnownHost[];
}

export type InstallStep =
  /** Makes the directory hold exactly these files. */
  | { kind: "directory"; path: string; files: readonly BundledFile[] }
  | { kind: "write"; path: string; content: string }
  | { kind: "remove"; path: string }
  | { kind: "run"; command: string; args: string[] /** Variables to set for it. */; env?: Env };

export interface InstallPlan {
  steps: InstallStep[];
  /** What the user should know or do afterwards. */
  notes: string[];
}

export interface Check {
  /** `absent`: Baton is not installed for this host, which is no fault. */
  status: "ok" | "warning" | "problem" | "absent";
  message: string;
  fix?: string;
}

/** A plugin of Baton's that is installed, but that the host's settings no longer mention. */
export interface UnlistedPlugin {
  id: string;
  /** The command line that switches it on again, for this user alone. */
  enable: string;
}

/** Plans may look at the machine but change nothing: operations applies them. */
export interface Installer {
  /** The self-contained plugin, as `install --out` writes it. */
  bundle(request: InstallRequest): BundledFile[];
  plan(request: InstallRequest): Promise<InstallPlan>;
  planRemoval(request: InstallRequest): Promise<InstallPlan>;
  check(request: InstallRequest): Promise<Check[]>;
  /** For the check of a tool that rewrites this host's settings, the user's or those of the project at `root`. */
  findUnlistedPlugins?(env: Env, root?: string): Promise<UnlistedPlugin[]>;
  /** Whether what is installed was installed with `skillOnly`, which a refresh keeps. */
  isSkillOnly?(request: InstallRequest): boolean;
}
