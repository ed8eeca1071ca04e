import { basename, dirname } from "node:path";
import type { Format, RedactedHandoff } from "@baton-handoff/core";
import { ceFormat } from "@baton-handoff/core/internal/documents/formats";
import { type Attachment, folderOf, topicOf } from "@baton-handoff/core/internal/store";
import { minBudget, readSettings, settingsSchema } from "@baton-handoff/core/internal/store/settings";
import { BatonError, shellLine } from "@baton-handoff/core/internal/system";
import { redactHandoff } from "@baton-handoff/core/redaction";
import { askHost, type Context } from "../context.js";
import { findCaller } from "../sessions/calling.js";
import { formatNamed } from "../sources/formats.js";
import { writeOutput } from "./output.js";
import type { LeftOut } from "./patch.js";
import { localPathHider } from "./portable.js";
import { listTeamCopies, wantsTeamCopy, writeTeamCopy } from "./team-copy.js";

export interface SaveOptions {
  /** What the next session should concentrate on. */
  focus?: string;
  /** Characters. Default: the `budget` setting. */
  budget?: number;
  /** Also save a patch of the work's uncommitted files. */
  patch?: boolean;
  /** Files or folders of the work, besides those that its transcripts show. */
  files?: readonly string[];
  /** Save a patch of every uncommitted file. */
  allFiles?: boolean;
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
  /** When a patch was asked for: the files in it, and the uncommitted files that are not. */
  patch?: { files: string[]; leftOut: LeftOut[] };
}

export interface Composed {
  handoff: RedactedHandoff;
  kinds: string[];
  warnings: string[];
  attachment?: Attachment;
  patch?: Saved["patch"];
  /** The id of the stored handoff whose place it takes. */
  replaces?: string;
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
export async function resumeLine(context: Context, source: string): Promise<string> {
  const adapter = (await findCaller(context))?.adapter;
  const line = adapter && askHost(context, adapter, () => adapter.resumeLine?.(shellLine([source])));
  return line ?? shellLine([...context.command, "resume", source]);
}

/** An id travels as a team copy's name and as a ref, so it holds no part of a local path. */
async function topicFor(context: Context, { title, workspace }: RedactedHandoff): Promise<string> {
  if (!/[/\\]/.test(title)) return topicOf(title);
  return topicOf(localPathHider([(await context.project()).root, workspace?.root], context.env)(title));
}

async function putInStore(context: Context, handoff: RedactedHandoff, { attachment, replaces }: Composed) {
  const isShared = await wantsTeamCopy(context, handoff);
  const { id, path, temporary } = await context.store.save(
    handoff,
    replaces ? dirname(replaces) : folderOf(await context.project()),
    {
      attachment,
      topic: replaces ? basename(replaces) : await topicFor(context, handoff),
      replaces: replaces !== undefined,
      reserved: isShared ? (await listTeamCopies(context)).map((copy) => basename(copy)) : [],
    },
  );
  // An agent's sandbox always forbids the store, and its host's hooks make the copy unasked.
  const isWorthTelling = temporary && (context.store.metFullDisk || !(await findCaller(context)));
  const cause = context.store.metFullDisk
    ? "the store's disk is full"
    : "the store cannot be written from here";
  const warnings = isWorthTelling
    ? [`Saved in a temporary directory, as ${cause}. The next hook or command that can will copy it there.`]
    : [];
  const copy = { id, attachment, replaces: replaces !== undefined };
  return { id, path, warnings, teamCopy: isShared ? await writeTeamCopy(context, handoff, copy) : undefined };
}

async function writeHandoff(context: Context, composed: Composed, options: SaveOptions): Promise<Saved> {
  const { attachment, patch } = composed;
  const extra = attachment && { ...composed.handoff.extra, patch: attachment.name };
  const handoff = extra ? redactHandoff({ ...composed.handoff, extra }).handoff : composed.handoff;
  const format = outputFormat(context, options);
  const text = format.render(handoff);
  const { gitProblem } = await context.project();
  const warnings = [
    ...composed.warnings,
    ...(gitProblem ? [`No branch or commit was read here: ${gitProblem}.`] : []),
    ...(options.to ? formatWarnings(format, text) : []),
  ];
  if (attachment && patch && options.out !== "-")
    warnings.push(`The patch is ${attachment.name}, beside the handoff. Move the two together.`);
  const details = {
    warnings,
    title: handoff.title,
    bytes: Buffer.byteLength(text),
    redacted: composed.kinds,
    patch,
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
  const { id, path, teamCopy, ...stored } = await putInStore(context, handoff, composed);
  warnings.push(...stored.warnings);
  return {
    id,
    path,
    resume: await resumeLine(context, id),
    ...details,
    teamCopy,
    ...(options.to ? { text } : {}),
  };
}

/** Puts a composed handoff in the store, or where `out` says. Where there is no room for its patch, it goes alone. */
export async function saveHandoff(
  context: Context,
  composed: Composed,
  options: SaveOptions,
): Promise<Saved> {
  try {
    return await writeHandoff(context, composed, options);
  } catch (error) {
    if (!composed.attachment || !(error instanceof BatonError) || error.code !== "unwritable") throw error;
    const cause = error.message.replace(/^Nothing was saved\. /, "");
    const warnings = [...composed.warnings, `No patch was saved. ${cause}`];
    return writeHandoff(context, { ...composed, attachment: undefined, patch: undefined, warnings }, options);
  }
}
