import { existsSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import type { Env, Handoff, RedactedHandoff } from "@baton-handoff/core";
import { escapeRegExp, homeDirectory, pathWithin, realPath } from "@baton-handoff/core/internal/system";
import { redactHandoff } from "@baton-handoff/core/redaction";

const pathStart = "(?:file://|(?<![\\w.~/\\\\-]))";
const nameEnd = "(?![\\w-]|\\.\\w)";
const restOfPath = "((?:[/\\\\]+[^\\s/\\\\`\"'<>|*,;()\\[\\]，。、（）]+)*)";

/** Matches any of these folders, by either kind of slash and also with its links resolved. */
function anyOf(folders: readonly (string | undefined)[]): string {
  const spellings = folders.flatMap((folder) =>
    folder && /\w/.test(folder) ? [folder, realPath(folder)] : [],
  );
  const patterns = spellings
    .sort((a, b) => b.length - a.length)
    .map((folder) =>
      folder
        .replace(/[/\\]+$/, "")
        .split(/[/\\]/)
        .map(escapeRegExp)
        .join("[/\\\\]+"),
    );
  return `(?:${patterns.join("|") || "(?!)"})`;
}

/** Only a file's own name is kept, so that the reader can ask for it. */
function withoutFolders(_: string, rest: string): string {
  return rest === "" ? "~" : `~/…/${rest.split(/[/\\]/).at(-1)}`;
}

/**
 * Drops the folders of a path that only the disk can tell from other text: one with a space in it, or one that
 * starts with `~/`, as an import of a project's own module may.
 */
function withoutRealFolders(text: string, home: string): string {
  const start = new RegExp(
    `${pathStart}(?:${anyOf([home])}|~|\\$HOME|\\$\\{HOME\\})(?=([/\\\\][^\\n\`"]{1,300}))`,
    "g",
  );
  let [result, position] = ["", 0];
  for (const { 0: spelling, 1: rest = "", index } of text.matchAll(start)) {
    const ends = [...rest.matchAll(/(?<=[^/\\])[/\\](?! )/g)].map((slash) => slash.index);
    const end = ends.findLast((at) => existsSync(join(home, rest.slice(0, at).replaceAll("\\ ", " "))));
    if (index < position || end === undefined) continue;
    result += `${text.slice(position, index)}${home}/…`;
    position = index + spelling.length + end;
  }
  return result + text.slice(position);
}

/** Gives a function that makes the paths under these roots relative, and takes the home out of any other. */
export function localPathHider(roots: readonly (string | undefined)[], env: Env): (text: string) => string {
  const home = homeDirectory(env);
  const trees = roots.filter((root) => root && realPath(root) !== realPath(home));
  const fromHome = trees.flatMap((root = "") => pathWithin(home, root) ?? []).map((path) => `~/${path}`);
  const tree = anyOf([...trees, ...fromHome]);
  const inTree = new RegExp(`${pathStart}${tree}(?:([/\\\\]+)(?=[^\\s\`"'])|${nameEnd})`, "g");
  const inHome = new RegExp(`${pathStart}${anyOf([home])}${nameEnd}${restOfPath}`, "g");
  // A home that is joined to other text, as in `-I/home/dev/include`, or spelled with dashes in a folder's name.
  const isDistinct = home.split(/[/\\]/).filter(Boolean).length > 1;
  const joined = new RegExp(
    `${anyOf(isDistinct ? [home, home.replace(/[^A-Za-z0-9]/g, "-")] : [])}(?![A-Za-z0-9])`,
    "g",
  );
  const cutShort = new RegExp(`${pathStart}(/[^\\s…]{2,300})…`, "g");
  return (text) =>
    withoutRealFolders(
      text.replace(inTree, (_, slash) => (slash ? "" : ".")),
      home,
    )
      .replace(inHome, withoutFolders)
      .replace(joined, "~")
      .replace(cutShort, (path, start) =>
        [home, ...roots].some((folder) => folder?.startsWith(start)) ? "…" : path,
      );
}

/** The handoff without the fields that are paths on one machine, and that Baton would follow. */
export function withoutLocalFields(handoff: Handoff): Handoff {
  const { source, workspace, parent } = handoff;
  return {
    ...handoff,
    source: source && {
      ...source,
      transcript: undefined,
      kind: source.kind === "safety" ? "capture" : source.kind,
    },
    workspace: workspace && { ...workspace, cwd: undefined, root: undefined },
    parent: parent && isAbsolute(parent) ? undefined : parent,
  };
}

/** A copy that may leave the machine: paths in the tree are relative, and none leads into the sender's home. */
export function makePortable(handoff: Handoff, root: string, env: Env): RedactedHandoff {
  const hide = localPathHider([root, handoff.workspace?.root], env);
  const { keywords, ...original } = withoutLocalFields(handoff);
  const before = JSON.stringify(original).toLowerCase();
  const after = JSON.stringify(original, (_, value) => (typeof value === "string" ? hide(value) : value));
  // A capture takes keywords from the user's words, and so from the paths among them.
  const isFromPath = (word: string): boolean => before.includes(word) && !after.toLowerCase().includes(word);
  const kept = keywords.filter((word) => !isFromPath(word.toLowerCase())).map(hide);
  return redactHandoff({ ...JSON.parse(after), keywords: kept }).handoff;
}
