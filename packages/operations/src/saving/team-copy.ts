import { basename, dirname, join } from "node:path";
import type { RedactedHandoff } from "@baton-handoff/core";
import { ceFormat, readIndex } from "@baton-handoff/core/internal/documents/formats";
import { type Attachment, isIdShaped, placeAttachment } from "@baton-handoff/core/internal/store";
import { readHead, scanLocation } from "@baton-handoff/core/internal/store/discovery";
import { readSettings } from "@baton-handoff/core/internal/store/settings";
import {
  createFile,
  fileError,
  makeDirectory,
  numberedNames,
  pathWithin,
  realPath,
  replaceFile,
} from "@baton-handoff/core/internal/system";
import { teamFolder } from "@baton-handoff/core/internal/workspace";
import type { Context } from "../context.js";
import { makePortable } from "./portable.js";

/** Undefined when a link leads it out of the repository. */
async function teamDirectory(context: Context): Promise<string | undefined> {
  const { root } = await context.project();
  const directory = join(root, teamFolder);
  const isInside = [directory, dirname(directory)].every(
    (path) => pathWithin(root, realPath(path)) !== undefined,
  );
  return isInside ? directory : undefined;
}

export async function listTeamCopies(context: Context): Promise<string[]> {
  const directory = await teamDirectory(context);
  return directory ? scanLocation({ directory }) : [];
}

export async function wantsTeamCopy(context: Context, { source }: RedactedHandoff): Promise<boolean> {
  return source?.kind !== "safety" && (await context.project()).git && readSettings(context.env).teamCopy;
}

/** A team copy has its handoff's topic for a name, so it is found by the id that its writer was given. */
export async function findTeamCopy(context: Context, reference: string): Promise<string | undefined> {
  if (!isIdShaped(reference)) return undefined;
  const id = reference.normalize("NFC").replace(/\.md$/, "");
  const path = (await listTeamCopies(context)).find((copy) => basename(copy, ".md") === basename(id));
  if (!path || !id.includes("/")) return path;
  // The folder starts with the name of the writer's clone, and ends with the repository's first commit.
  const rootCommit = readIndex(readHead(path) ?? "")?.workspace?.rootCommit;
  return dirname(id).endsWith(`-${rootCommit?.slice(0, 7) ?? "new"}`) ? path : undefined;
}

/** Writes the copy for the user to commit, and gives its path. A failure is a warning. */
export async function writeTeamCopy(
  context: Context,
  handoff: RedactedHandoff,
  { id, attachment, replaces }: { id: string; attachment?: Attachment; replaces: boolean },
): Promise<string | undefined> {
  const directory = await teamDirectory(context);
  if (!directory) {
    context.warn(`No team copy was written: ${teamFolder} is a link out of the repository.`);
    return undefined;
  }
  try {
    const text = ceFormat.render(makePortable(handoff, (await context.project()).root, context.env));
    makeDirectory(directory);
    if (attachment) await placeAttachment(directory, attachment);
    const earlier = replaces ? await findTeamCopy(context, id) : undefined;
    if (!earlier || readIndex(readHead(earlier) ?? "")?.source?.sessionId !== handoff.source?.sessionId) {
      return await createFile(directory, numberedNames(basename(id), ".md"), text);
    }
    await replaceFile(earlier, text);
    return earlier;
  } catch (cause) {
    context.warn(`No team copy was written. ${fileError("write", directory, cause).message}`);
    return undefined;
  }
}
