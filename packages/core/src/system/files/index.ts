import { randomUUID } from "node:crypto";
import { closeSync, existsSync, fsyncSync, linkSync, openSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { systemCode } from "../index.js";

export * from "./compare.js";

type Content = string | Buffer;

/** Replaces a private file in one step. */
export async function replaceFile(path: string, content: Content): Promise<void> {
  await writeFileAtomic(path, content, { mode: 0o600 });
}

/** Replaces a file of the user's in one step, keeping its mode, its owner and any link to it. */
export async function rewriteFile(path: string, content: Content): Promise<void> {
  await writeFileAtomic(path, content);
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
  const draft = join(directory, `.baton-${randomUUID()}.tmp`);
  try {
    await replaceFile(draft, content);
    for (const name of names) {
      if (!claim(draft, directory, name)) continue;
      syncDirectory(directory);
      return join(directory, name);
    }
    return undefined;
  } finally {
    rmSync(draft, { force: true });
  }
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
