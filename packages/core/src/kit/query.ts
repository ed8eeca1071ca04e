import { readdirSync } from "node:fs";
import { isAbsolute } from "node:path";
import type { SessionQuery } from "../adapter/sessions.js";
import { fileError, pathWithin, realPath, systemCode } from "../system/index.js";

/** Tests whether a session's directory meets the query's `within` or `withinAny`, through links too. */
export function withinTest({ within, withinAny }: SessionQuery): (cwd: string | undefined) => boolean {
  if (within === undefined && withinAny === undefined) return () => true;
  const roots = [within ?? [], withinAny ?? []].flat();
  const realRoots = roots.map(realPath);
  const known = new Map<string, boolean>();
  const contain = (parents: string[], child: string): boolean =>
    parents.some((parent) => pathWithin(parent, child) !== undefined);
  return (cwd = "") => {
    const isWithin =
      known.get(cwd) ?? (isAbsolute(cwd) && (contain(roots, cwd) || contain(realRoots, realPath(cwd))));
    known.set(cwd, isWithin);
    return isWithin;
  };
}

/** The names in a directory. One that is missing has none; so has one that cannot be read, with a warning. */
export function namesIn(directory: string, query: Pick<SessionQuery, "onWarning"> = {}): string[] {
  try {
    return readdirSync(directory);
  } catch (error) {
    const isAbsent = ["ENOENT", "ENOTDIR"].includes(systemCode(error) ?? "");
    if (!isAbsent) query.onWarning?.(fileError("read", directory, error).message);
    return [];
  }
}
