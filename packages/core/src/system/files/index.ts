import { randomUUID } from "node:crypto";
import {
  closeSync,
  existsSync,
  fsyncSync,
  linkSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
} from "node:fs";
import { dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { systemCode } from "../errors.js";
import { realPath } from "../paths.js";

type Content = string | Buffer;

/** The names that a killed write leaves behind: a draft's, and the first release's, which end in a long number. */
export const unfinishedWrite: RegExp = /^\.baton-.*\.tmp(?:\.\d+)?$|\.(?:md|patch)\.\d{9,10}$/;

/** Writes content whole under a hidden name, for `name` to give it its real one. */
async function withDraft<T>(
  directory: string,
  content: Content,
  owner: { mode?: number; chown?: { uid: number; gid: number } },
  name: (draft: string) => T,
): Promise<T> {
  const draft = join(directory, `.baton-${randomUUID()}.tmp`);
  try {
    await writeFileAtomic(draft, content, owner);
    // The library takes a short write, which a nearly full disk gives, for a whole one.
    if (statSync(draft).size !== Buffer.byteLength(content)) {
      throw Object.assign(new Error("the disk is full"), { code: "ENOSPC" });
    }
    return name(draft);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Replaces a private file in one step. */
export async function replaceFile(path: string, content: Content): Promise<void> {
  const target = realPath(path);
  await withDraft(dirname(target), content, { mode: 0o600 }, (draft) => renameSync(draft, target));
}

/** Replaces a file of the user's in one step, keeping its mode, its owner and any link to it. */
export async function rewriteFile(path: string, content: Content): Promise<void> {
  const target = realPath(path);
  const stats = statSync(target, { throwIfNoEntry: false });
  const chown = stats && process.getuid ? { uid: stats.uid, gid: stats.gid } : undefined;
  await withDraft(dirname(target), content, { mode: stats?.mode, chown }, (draft) =>
    renameSync(draft, target),
  );
}

/** `stem.md`, `stem-2.md`, `stem-3.md` and so on. */
export function* numberedNames(stem: string, extension: string): Generator<string> {
  yield stem + extension;
  for (let number = 2; ; number++) yield `${stem}-${number}${extension}`;
}

/**
 * Gives whole content the first of `names` that is free, and returns its path; undefined when
 * none is. A name never appears half written, and two processes never get the same one.
 */
export async function createFile(
  directory: string,
  names: Iterable<string>,
  content: Content,
): Promise<string | undefined> {
  return withDraft(directory, content, { mode: 0o600 }, (draft) => {
    for (const name of names) {
      if (!claim(draft, directory, name)) continue;
      syncDirectory(directory);
      return join(directory, name);
    }
    return undefined;
  });
}

function claim(draft: string, directory: string, name: string): boolean {
  try {
    linkSync(draft, join(directory, name));
    return true;
  } catch (error) {
    return systemCode(error) === "EEXIST" ? false : claimWithoutLinks(draft, directory, name);
  }
}

/** A rename replaces its target, so on FAT and some network drives a lock file guards the name. */
function claimWithoutLinks(draft: string, directory: string, name: string): boolean {
  const lock = join(directory, `.${name}.lock`);
  try {
    closeSync(openSync(lock, "wx", 0o600));
  } catch (error) {
    if (systemCode(error) === "EEXIST") return false;
    throw error;
  }
  try {
    if (existsSync(join(directory, name))) return false;
    renameSync(draft, join(directory, name));
    return true;
  } finally {
    rmSync(lock, { force: true });
  }
}

function syncDirectory(directory: string): void {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(directory, "r");
    fsyncSync(descriptor);
  } catch {
    // Windows and some network drives cannot sync a directory.
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** Whether each file is in the directory, with that content. */
export function holdsFiles(
  directory: string,
  files: readonly { path: string; content: string | Uint8Array }[],
): boolean {
  return files.every(
    ({ path, content }) =>
      existsSync(join(directory, path)) && readFileSync(join(directory, path)).equals(Buffer.from(content)),
  );
}
