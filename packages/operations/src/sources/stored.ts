import { BatonError } from "@baton-handoff/core";
import { safeLine } from "@baton-handoff/core/internal/redaction";
import { folderOf, type StoredFile } from "@baton-handoff/core/internal/store";
import { byRelevance, isOfThisProject, relevanceOf } from "@baton-handoff/core/internal/store/discovery";
import type { Context } from "../context.js";
import { describeFiles } from "../discovery/candidates.js";
import { projectFiles } from "../discovery/stored.js";

const maxNamed = 8;

/** The handoff with this whole id, or with this whole topic in this project. */
export async function findStored(context: Context, reference: string): Promise<StoredFile | undefined> {
  if (reference.includes("/")) return context.store.find(reference, "");
  const project = await context.project();
  const own = context.store.find(reference, folderOf(project));
  if (own) return own;
  // A project's folder changes with its first commit, a fetch of its history, or a new name.
  const files = context.store.findAnywhere(reference).map((file) => ({ ...file, local: false }));
  const near = describeFiles(context, files)
    .map((one) => ({ id: one.id, ...relevanceOf(one, [], project, Date.now()) }))
    .sort(byRelevance)
    .find(isOfThisProject);
  return near && context.store.find(near.id, "");
}

/** This project's handoffs whose topic starts with the text, or else all whose id does. */
export async function findByStart(context: Context, text: string): Promise<StoredFile[]> {
  if (text === "") return [];
  const start = text.normalize("NFC");
  const own = (await projectFiles(context)).filter(({ id }) => id.startsWith(start, id.indexOf("/") + 1));
  return own.length > 0 ? own : context.store.list().filter(({ id }) => id.startsWith(start));
}

/** A few ids, one to a line. */
export function listIds(files: readonly StoredFile[]): string {
  const more = files.length > maxNamed ? [`and ${files.length - maxNamed} more`] : [];
  return [...files.slice(0, maxNamed).map(({ id }) => id), ...more].map((line) => `\n  ${line}`).join("");
}

/** The one handoff that starts with the text. Several are an error that names them. */
export async function findOneByStart(context: Context, text: string): Promise<StoredFile | undefined> {
  const files = await findByStart(context, text);
  if (files.length < 2) return files[0];
  throw new BatonError(
    "ambiguous",
    `Several handoffs start with ${safeLine(text)}. Give one of:${listIds(files)}`,
  );
}
