import { type Dirent, readdirSync, realpathSync } from "node:fs";
import { isAbsolute, relative, resolve, sep } from "node:path";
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
