import { posix } from "node:path";
import { escapeRegExp } from "../system/index.js";
import type { WorkingTree } from "../workspace/index.js";
import type { CaptureContext } from "./context.js";
import type { SessionDigest } from "./digest/types.js";
import { code } from "./quote.js";

/** A session, and the tree that it ran in when that is at hand. */
export interface Site {
  digest: SessionDigest;
  tree?: WorkingTree;
}

export interface Located {
  /** With forward slashes: relative to the top of the tree, or else absolute. */
  path: string;
  local: boolean;
}

// A transcript may come from another system, so its paths are handled as text.
export function slashed(path: string): string {
  return posix
    .normalize(path.replaceAll("\\", "/"))
    .replace(/(?<=.)\/$/, "")
    .replace(/^[a-z]:/, (drive) => drive.toUpperCase());
}

export function isAbsolute(path: string): boolean {
  return /^(?:[A-Za-z]:)?[/\\]|^~/.test(path);
}

export function joinPath(directory: string | undefined, path: string): string {
  return slashed(directory === undefined || isAbsolute(path) ? path : `${directory}/${path}`);
}

export function below(directory: string, path: string): string | undefined {
  if (path === directory) return ".";
  if (directory === ".") return isAbsolute(path) ? undefined : path;
  return path.startsWith(`${directory}/`) ? path.slice(directory.length + 1) : undefined;
}

export function isTemporary(path: string): boolean {
  return /^(?:\/private)?\/(?:tmp|var\/folders)\/|\/AppData\/Local\/Temp\//.test(path);
}

/** Where the session last worked. */
export function folderOf({ digest, tree }: Site): string {
  return slashed(digest.session.cwd ?? tree?.root ?? ".");
}

/** The top of the tree, by the name that the session knew it under. That may be a link, or on another machine. */
export function topOf(site: Site): string {
  const folder = folderOf(site);
  const tops = [site.tree?.root, site.digest.session.startedIn].flatMap((path) =>
    path ? slashed(path) : [],
  );
  return tops.find((top) => below(top, folder)) ?? folder;
}

export function locate(source: string, site: Site): Located {
  const absolute = joinPath(folderOf(site), source);
  const relative = below(topOf(site), absolute) ?? (site.tree && below(slashed(site.tree.root), absolute));
  return { path: relative ?? absolute, local: relative === undefined };
}

/** Another worktree or project, when that is where the session's latest work was done. */
export function findOtherTree(site: Site): string | undefined {
  const { steps } = site.digest;
  const [folder, top] = [folderOf(site), topOf(site)];
  const isOther = (path: string): boolean => {
    const inside = below(top, path);
    return inside === undefined ? !below(path, top) : /worktrees\/[^/]+$/.test(inside);
  };
  const runs = steps.flatMap((step) => (step.type === "command" ? step.run : []));
  const candidates = runs.flatMap(({ directory, worktree }) => [directory ?? [], worktree ?? []].flat());
  const recent = steps.slice(-30).flatMap((step) => {
    if (step.type === "file") return { path: joinPath(folder, step.path), isEdit: step.action !== "read" };
    return step.type === "command"
      ? { path: joinPath(folder, step.run.directory ?? "."), isEdit: false }
      : [];
  });
  const edited = recent.findLast(
    ({ path, isEdit }) =>
      isEdit && (isTemporary(top) || !isTemporary(path)) && !/\/\.\w+\/plans\//.test(path),
  );
  const last = recent.slice(-8);
  const holdsWork = (directory: string): boolean =>
    edited
      ? below(directory, edited.path) !== undefined
      : last.filter(({ path }) => below(directory, path)).length >= Math.max(3, last.length / 2);
  // A session may go back to its own folder with no further edit.
  const editedAt = steps.findLast((step) => step.type === "file" && step.action !== "read")?.at ?? 0;
  const since = runs.filter(({ at }) => at > editedAt).slice(-3);
  const isLeft = (directory: string): boolean =>
    since.length === 3 &&
    since.every((run) => !run.directory && !run.command.head.includes(posix.basename(directory)));
  return [...new Set(candidates.map((path) => joinPath(folder, path)))]
    .filter((directory) => isOther(directory) && holdsWork(directory) && !isLeft(directory))
    .sort((a, b) => a.length - b.length)[0];
}

export function showLocated({ path, local }: Located, { redactor }: CaptureContext): string {
  return `${code(redactor.redact(path), 300)}${local ? " (machine-local)" : ""}`;
}

/** A path as the handoff shows it: relative to the tree that the work is in. */
export function showPath(source: string, context: CaptureContext): string {
  if (!context.otherTree) return showLocated(locate(source, context), context);
  const absolute = joinPath(folderOf(context), source);
  return showLocated({ path: below(context.otherTree, absolute) ?? absolute, local: false }, context);
}

/** Makes the paths in a text relative to a directory, by default the tree that the work is in. */
export function shortenPaths(text: string, context: CaptureContext, directory?: string): string {
  const base = directory ?? context.otherTree ?? topOf(context);
  if (base.length < 4) return text;
  // Only where a path starts and goes on: a tree at /app is not in src/app/main.py.
  const prefix = new RegExp(
    `(?:file://|(?<![\\p{L}\\p{N}_.~/\\\\)}*-]))${escapeRegExp(base).replaceAll("/", "[/\\\\]")}[/\\\\](?=[^\\s"'\`])`,
    "gu",
  );
  return text.includes(posix.basename(base)) ? text.replace(prefix, "") : text;
}
