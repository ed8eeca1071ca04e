import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { readIndex } from "../documents/formats/index.js";
import { createFile, numberedNames, replaceFile } from "../system/index.js";
import { hashOf } from "../workspace/index.js";
import { patchBeside, placeAttachment } from "./attachments.js";
import { readHead } from "./discovery/scan.js";
import { makePrivateDirectory } from "./roots.js";

/**
 * A temporary file is copied and not moved, as its sandbox may still be using its path. A mark in the durable
 * root then hides that version of it for good, so deleting the copy does not bring it back.
 */
function markOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return hashOf(`${path} ${stats?.size} ${stats?.mtimeMs}`, 24);
}

export function isAdopted(home: string, path: string): boolean {
  return existsSync(join(home, ".state", "adopted", markOf(path)));
}

/** Of two versions of a session's safety capture or corrected draft, the newer. Undefined for unrelated handoffs. */
export function newerVersion(first: string, second: string): string | undefined {
  const [a, b] = [first, second].map((path) => readIndex(readHead(path) ?? ""));
  const [one, other] = [a?.source, b?.source];
  const isReplaceable = one?.sessionId !== undefined && one.kind !== "capture";
  if (!a || !b || !isReplaceable || one.sessionId !== other?.sessionId || one.kind !== other?.kind)
    return undefined;
  return b.createdAt > a.createdAt ? second : first;
}

/** Copies a handoff and its patch from a temporary root to the durable one, under the same id if that is free. */
export async function adoptFile(home: string, path: string): Promise<void> {
  const [mark, content] = [markOf(path), readFileSync(path)];
  if (content.length === 0) return;
  const directory = makePrivateDirectory(home, basename(dirname(path)));
  const patch = patchBeside(path);
  if (patch && existsSync(patch))
    await placeAttachment(directory, { name: basename(patch), content: readFileSync(patch) });

  const copy = join(directory, basename(path));
  const isCopied =
    Boolean(await createFile(directory, [basename(path)], content)) || readFileSync(copy).equals(content);
  const newer = isCopied ? copy : newerVersion(copy, path);
  if (newer === path) await replaceFile(copy, content);
  else if (newer === undefined)
    await createFile(directory, numberedNames(basename(path, ".md"), ".md"), content);
  await replaceFile(join(makePrivateDirectory(home, ".state", "adopted"), mark), "");
}
