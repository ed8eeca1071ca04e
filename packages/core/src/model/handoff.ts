import * as z from "zod/mini";

/** What a section is for, whatever its heading says. */
export const roles = [
  "goal",
  "user",
  "acceptance",
  "constraints",
  "done",
  "verified",
  "open",
  "failed",
  "decisions",
  "files",
  "references",
  "next",
  "remaining",
  "skills",
  "questions",
  "checks",
  "other",
] as const;

export const statuses = ["in_progress", "blocked", "paused", "complete"] as const;

const sectionSchema = z.object({
  role: z.enum(roles),
  /** Empty for text that stands before the first heading. */
  heading: z.string(),
  /** Markdown. */
  text: z.string(),
});

const sourceSchema = z.object({
  /** The adapter name of the host that the work came from. */
  host: z.optional(z.string()),
  sessionId: z.optional(z.string()),
  /** A machine-local path, which `recall` reads. */
  transcript: z.optional(z.string()),
  /** `capture`: from a transcript. `draft`: written by a model or a person. `safety`: saved by a hook. */
  kind: z.optional(z.enum(["capture", "draft", "safety"])),
});

const workspaceSchema = z.object({
  /** Where the session ran. Machine-local. */
  cwd: z.optional(z.string()),
  /** The top of the git worktree. Machine-local; absent outside git. */
  root: z.optional(z.string()),
  /** The remote without credentials, or else the repository's name. */
  repository: z.optional(z.string()),
  rootCommit: z.optional(z.string()),
  /** Absent on a detached head. */
  branch: z.optional(z.string()),
  /** A commit hash, which other tools may have shortened. */
  head: z.optional(z.string()),
  /** A hash of all uncommitted work, or `clean`. Outside git, of the directory's files. */
  fingerprint: z.optional(z.string()),
  /** Short content hashes by relative path, for as many of the fingerprinted files as fit. */
  files: z.optional(z.record(z.string(), z.string())),
});

export const handoffSchema = z.object({
  version: z.literal(1),
  title: z.string(),
  /** One sentence. Empty when the source has none. */
  summary: z.string(),
  keywords: z.array(z.string()),
  /** ISO 8601 in UTC. Empty when the source records no time. */
  createdAt: z.string(),
  /** What the next session should concentrate on, in the words it was given in. */
  focus: z.optional(z.string()),
  status: z.optional(z.enum(statuses)),
  /** The language to reply in. */
  language: z.optional(z.string()),
  source: z.optional(sourceSchema),
  /** The id of the handoff that this one's session began from. */
  parent: z.optional(z.string()),
  workspace: z.optional(workspaceSchema),
  /** Metadata that Baton has no field for, kept as it came. */
  extra: z.optional(z.record(z.string(), z.json())),
  sections: z.array(sectionSchema),
});

export type Role = (typeof roles)[number];
export type Status = (typeof statuses)[number];
export type Section = z.infer<typeof sectionSchema>;
export type Source = z.infer<typeof sourceSchema>;
export type Workspace = z.infer<typeof workspaceSchema>;
export type Handoff = z.infer<typeof handoffSchema>;

declare const redacted: unique symbol;

/** A handoff that has been through `redactHandoff`. Nothing else can be stored or delivered. */
export type RedactedHandoff = Handoff & { readonly [redacted]: true };

/** The text of every section with this role, in order. */
export function textOfRole(handoff: Handoff, role: Role): string {
  return handoff.sections
    .filter((section) => section.role === role && section.text !== "")
    .map((section) => section.text)
    .join("\n\n");
}
