import type { Handoff } from "../model/index.js";
import type { Place } from "../system/index.js";

export interface ProjectPlace extends Place {
  /** The top of the worktree, or `cwd` outside git. */
  root: string;
}

/** A directory in which a tool keeps handoffs. */
export interface Location {
  directory: string;
  /** Which file names are handoffs. Default: Markdown files. */
  names?: RegExp;
  /** How many levels of subdirectories to search. Default: none. */
  depth?: number;
  /** Whether everything there belongs to the current project. */
  project?: boolean;
}

/** Handoffs that are not files, named `<adapter>:<reference>`. */
export interface Records {
  /** The reference may be empty, for the one that the host itself would resume. */
  read(reference: string, place: ProjectPlace): Promise<{ handoff: Handoff; warnings: string[] }>;
  /** Empty where the project does not use this host. */
  list(place: ProjectPlace): Promise<{ reference: string; path: string; handoff: Handoff }[]>;
}
