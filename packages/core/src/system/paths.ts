import { type Dirent, existsSync, mkdirSync, readdirSync, realpathSync, statSync } from "node:fs";
import { dirname, isAbsolute, relative, resolve, sep } from "node:path";
import { homeDirectory, type Place } from "./place.js";

/** The absolute form of a path that someone typed. No shell expands a `~` in quotes or in a tool's argument. */
export function typedPath({ cwd, env }: Place, path: string): string {
  return /^~(?:[/\\]|$)/.test(path) ? resolve(homeDirectory(env), `.${path.slice(1)}`) : resolve(cwd, path);
}

/** A directory's entries, or none when it is missing or cannot be read. */
export function entriesOf(directory: string): Dirent[] {
  try {
    return readdirSync(directory, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** Makes a directory and its parents. Node's `recursive` option never returns for a path under /proc. */
export function makeDirectory(path: string, mode?: number): void {
  const parent = dirname(path);
  if (parent !== path && !existsSync(parent)) makeDirectory(parent, mode);
  try {
    mkdirSync(path, { mode });
  } catch (error) {
    if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) throw error;
  }
}

/** The path with its links resolved, or as given where it does not exist. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return path;
  }
}

/** `path` relative to `directory` with forward slashes; undefined when it lies outside. */
export function pathWithin(directory: string, path: string): string | undefined {
  if (!isAbsolute(path)) return undefined;
  const inside = relative(directory, path);
  if (inside === ".." || inside.startsWith(`..${sep}`) || isAbsolute(inside)) return undefined;
  return inside.split(sep).join("/");
}
