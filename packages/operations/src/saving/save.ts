import { join } from "node:path";
import type { Format, RedactedHandoff } from "@baton-handoff/core";
import { ceFormat } from "@baton-handoff/core/internal/documents/formats";
import { type Attachment, folderOf } from "@baton-handoff/core/internal/store";
import { minBudget, readSettings, settingsSchema } from "@baton-handoff/core/internal/store/settings";
import { BatonError, messageOf, pathWithin, realPath, shellLine } from "@baton-handoff/core/internal/system";
import { teamFolder } from "@baton-handoff/core/internal/workspace";
import { redactHandoff } from "@baton-handoff/core/redaction";
import type { Context } from "../context.js";
import { findCaller } from "../sessions/calling.js";
import { formatNamed } from "../sources/formats.js";
import { writeOutput } from "./output.js";

export interface SaveOptions {
  /** What the next session should concentrate on. */
  focus?: string;
  /** Characters. Default: the `budget` setting. */
  budget?: number;
  /** Also save a patch of this session's uncommitted files. */
  patch?: boolean;
  /** The format of `out`, or of `text`. The store always holds `ce`. */
  to?: string;
  /** A file, a directory, or `-` for `text` alone, instead of the store. */
  out?: string;
}

export interface Saved {
  /** Null when it was not saved in the store. */
  id: string | null;
  /** Null when no file was written. */
  path: string | null;
  /** The line that resumes it in the next session. */
  resume: string;
  warnings: string[];
  title: string;
  bytes: number;
  /** The kinds of secret that were removed. */
  redacted: string[];
  /** The copy inside the repository, when the `teamCopy` setting is on. */
  teamCopy?: string;
  /** The document, when `out` is `-` or `to` was given without `out`. */
  text?: string;
}

export interface Composed {
  handoff: RedactedHandoff;
  kinds: string[];
  warnings: string[];
  attachment?: Attachment;
}

export function budgetOf(context: Context, budget?: number): number {
  if (budget === undefined) return readSettings(context.env).budget;
  if (Number.isInteger(budget) && budget >= minBudget) return budget;
  throw new BatonError("usage", `The budget must be a whole number of characters, at least ${minBudget}.`);
}

/** A hook saves and restores even when the settings are damaged, which `doctor` reports. */
export function hookBudget(context: Context): number {
  try {
    return budgetOf(context);
  } catch {
    return settingsSchema.parse({}).budget;
  }
}

export function outputFormat(context: Context, { to }: SaveOptions): Format {
  return to ? formatNamed(context, to).format : ceFormat;
}

/** What a format's own rules say against a document that Baton wrote whole. */
export function formatWarnings(format: Format, text: string): string[] {
  return format
    .validate(text)
    .errors.map(({ message }) => `Written whole, but not valid in this format: ${message}`);
}

/** The line for the host that is running Baton, or else for a shell. */
async function resumeLine(context: Context, source: string): Promise<string> {
  const line = (await findCaller(context))?.adapter.resumeLine?.(shellLine([source]));
  return line ?? shellLine([...context.command, "resume", source]);
}

async function copyForTeam(
  context: Context,
  handoff: RedactedHandoff,
  attachment?: Attachment,
): Promise<Pick<Saved, "teamCopy" | "warnings">> {
  const { root, git } = await context.project();
  if (!git || handoff.source?.kind === "safety" || !readSettings(context.env).teamCopy)
    return { warnings: [] };
  const directory = join(root, teamFolder);
  try {
    if ([directory, join(directory, "..")].some((path) => pathWithin(root, realPath(path)) === undefined)) {
      return { warnings: [`No team copy was written: ${teamFolder} is a link out of the repository.`] };
    }
    const teamCopy = await writeOutput(context, `${directory}/`, {
      title: handoff.title,
      text: ceFormat.render(handoff),
      attachment,
    });
    return { teamCopy, warnings: [] };
  } catch (error) {
    return { warnings: [`No team copy was written. ${messageOf(error)}`] };
  }
}

/** Puts a composed handoff in the store, or where `out` says. */
export async function saveHandoff(
  context: Context,
  composed: Composed,
  options: SaveOptions,
): Promise<Saved> {
  const { attachment } = composed;
  const extra = attachment && { ...composed.handoff.extra, patch: attachment.name };
  const handoff = extra ? redactHandoff({ ...composed.handoff, extra }).handoff : composed.handoff;
  const format = outputFormat(context, options);
  const text = format.render(handoff);
  const project = await context.project();
  const warnings = [
    ...composed.warnings,
    ...(project.gitProblem ? [`No branch or commit was read here: ${project.gitProblem}.`] : []),
    ...(options.to ? formatWarnings(format, text) : []),
  ];
  if (attachment && options.out !== "-")
    warnings.push(`The patch is ${attachment.name}, beside the handoff. Move the two together.`);
  const details = {
    warnings,
    title: handoff.title,
    bytes: Buffer.byteLength(text),
    redacted: composed.kinds,
  };

  if (options.out === "-") {
    const kept = attachment && (await context.store.keep(attachment.name, attachment.content));
    if (kept) warnings.push(`The patch is at ${kept}. Put it beside the handoff.`);
    return { id: null, path: null, resume: await resumeLine(context, "-"), ...details, text };
  }
  if (options.out !== undefined) {
    const path = await writeOutput(context, options.out, { title: handoff.title, text, attachment });
    return { id: null, path, resume: await resumeLine(context, path), ...details };
  }
  const { id, path, temporary } = await context.store.save(handoff, folderOf(project), attachment);
  if (temporary) {
    warnings.push(
      "Saved in a temporary directory, as the store cannot be written from here. The next hook or command that can will copy it there.",
    );
  }
  const { teamCopy, warnings: uncopied } = await copyForTeam(context, handoff, attachment);
  warnings.push(...uncopied);
  return {
    id,
    path,
    resume: await resumeLine(context, id),
    ...details,
    teamCopy,
    ...(options.to ? { text } : {}),
  };
}
