import { realpathSync } from "node:fs";
import { isAbsolute, relative, sep } from "node:path";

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
