import { posix } from "node:path";
import { escapeRegExp } from "../system/index.js";
import type { WorkingTree } from "../workspace/index.js";
import type { CaptureContext } from "./context.js";
import { code } from "./quote.js";

export interface Located {
  /** With forward slashes: relative to the top of the tree, or else absolute. */
  path: string;
  local: boolean;
}

// A transcript may come from another system, so its paths are handled as text.
function slashed(path: string): string {
  return posix
    .normalize(path.replaceAll("\\", "/"))
    .replace(/(?<=.)\/$/, "")
    .replace(/^[a-z]:/, (drive) => drive.toUpperCase());
}

function below(directory: string, path: string): string | undefined {
  if (path === directory) return ".";
  return path.startsWith(`${directory}/`) ? path.slice(directory.length + 1) : undefined;
}

/** Places a path from a session that ran in `cwd`. */
export function locate(source: string, cwd: string | undefined, tree: WorkingTree | undefined): Located {
  const path = slashed(source);
  const home = slashed(cwd ?? tree?.root ?? ".");
  const absolute = /^(?:[A-Z]:)?\/|^~/.test(path) ? path : posix.join(home, path);
  const root = tree && slashed(tree.root);
  // The session may know the tree by another name, through a link or on another machine.
  const top = root && (below(root, home) ?? below(root, absolute)) ? root : home;
  const relative =
    top === "." && absolute === posix.join(".", path) && !path.startsWith("/") ? path : below(top, absolute);
  return { path: relative ?? absolute, local: relative === undefined };
}

/** A path as the handoff shows it. */
export function showLocated({ path, local }: Located, { redactor }: CaptureContext): string {
  return `${code(redactor.redact(path), 300)}${local ? " (machine-local)" : ""}`;
}

export function showPath(source: string, context: CaptureContext): string {
  return showLocated(locate(source, context.digest.session.cwd, context.tree), context);
}

/** Makes the repository's paths relative in a command or its output. */
export function shortenPaths(text: string, { digest, tree }: CaptureContext): string {
  const top = tree?.root ?? digest.session.cwd;
  if (!top || top.length < 4) return text;
  // Only where a path starts and goes on: a tree at /app is not in src/app/main.py.
  const prefix = new RegExp(
    `(?:file://|(?<![\\p{L}\\p{N}_.~/\\\\)}*-]))${escapeRegExp(top)}[/\\\\](?=[^\\s"'\`])`,
    "gu",
  );
  return text.replaceAll(`cd ${top} && `, "").replace(prefix, "");
}
