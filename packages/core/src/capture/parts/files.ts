import type { Change, WorkingTree } from "../../workspace/index.js";
import { graded, type Item, listPart, type Part, ranks } from "../budget.js";
import type { FileChange, SessionDigest } from "../digest/types.js";
import { type Located, locate, showLocated } from "../paths.js";
import type { Scene } from "../scene.js";

export type TouchedFile = FileChange & Located;

/** A file's time and a transcript's come from different clocks, and are written at different moments. */
const clockSlack = 5000;
const essentialFiles = 10;

/** What the session's tools changed, least recently first. */
export function touchedFiles(digest: SessionDigest, tree: WorkingTree | undefined): TouchedFile[] {
  const files = new Map<string, TouchedFile>();
  for (const file of digest.files) {
    const located = locate(file.path, digest.session.cwd, tree);
    const created = files.get(located.path)?.created ?? file.created;
    files.delete(located.path);
    files.set(located.path, { ...file, ...located, created });
  }
  return [...files.values()];
}

export function changedAfterSession({ session }: SessionDigest, { modifiedAt }: Change): boolean {
  return modifiedAt > Date.parse(session.updatedAt) + clockSlack;
}

/** Uncommitted files that no edit tool touched, but that a command named or that changed while commands ran. */
function shellChanges(digest: SessionDigest, tree: WorkingTree, touched: readonly TouchedFile[]): Change[] {
  const runs = digest.runs.filter(({ outcome }) => outcome !== "declined");
  if (runs.length === 0) return [];
  const known = new Set(touched.map(({ path }) => path));
  const named = new Set(
    runs
      .filter(({ writes }) => writes)
      .flatMap(({ command }) => command.head.slice(0, 2000).split(/[\s"'<>;&|]+/))
      .map((word) => locate(word, digest.session.cwd, tree).path),
  );
  const start = Date.parse(digest.session.startedAt ?? "");
  return tree.changes.filter(
    (change) =>
      !known.has(change.path) &&
      (named.has(change.path) || (change.modifiedAt >= start && !changedAfterSession(digest, change))),
  );
}

/** The files that this session changed, relative to the top of the tree. */
export function sessionFiles(digest: SessionDigest, tree: WorkingTree | undefined): string[] {
  const touched = touchedFiles(digest, tree);
  const byShell = tree ? shellChanges(digest, tree, touched) : [];
  return [...touched.filter(({ local }) => !local), ...byShell].map(({ path }) => path);
}

function groupOf(file: TouchedFile, change: Change | undefined, { digest, tree, commits }: Scene): string {
  if (file.deleted) return file.created ? "Created, then deleted" : "Deleted";
  const later = digest.runs.filter(({ at, outcome }) => at > file.at && outcome === "passed");
  const name = file.path.slice(file.path.lastIndexOf("/") + 1);
  const reverted = later.some(({ kind, key }) => kind === "revert" && key.includes(name));
  const how = `${file.created ? "New" : "Edited"}${file.bySubagentOnly ? " by a subagent" : ""}`;
  if (!tree?.git || file.local) return reverted ? `${how}, then reverted` : how;
  if (change?.state === "deleted") return "Deleted";
  if (change)
    return `${change.state === "new" ? "New" : "Edited"}${file.bySubagentOnly ? " by a subagent" : ""}, uncommitted`;
  if (reverted) return `${how}, then reverted`;
  if (digest.commits.some(({ at }) => at > file.at) || commits?.length)
    return `${how}, with nothing left uncommitted`;
  return `${how}, but git shows no change now (reverted or ignored)`;
}

export function filesPart(scene: Scene, isKnown: (text: string) => boolean): Part {
  const { digest, tree } = scene;
  const touched = touchedFiles(digest, tree);
  const changes = new Map(tree?.changes.map((change) => [change.path, change]));
  const byShell = tree ? shellChanges(digest, tree, touched) : [];
  const own = new Set([...touched, ...byShell].map(({ path }) => path));
  const later = [...changes.values()].filter((change) => changedAfterSession(digest, change));
  const others = tree?.git
    ? tree.changes.filter((change) => !own.has(change.path) && !changedAfterSession(digest, change))
    : [];
  const inherited = scene.parents
    .flatMap(({ handoff }) => handoff.sections.filter(({ role }) => role === "files"))
    .map(({ text }) => text)
    .join("\n");

  const fromGit = (list: readonly Change[], group: string, rankOf: (index: number) => number): Item[] => {
    const items = list.slice(0, 40).map(({ path }, index) => ({
      group,
      text: showLocated({ path, local: false }, scene),
      rank: rankOf(index),
    }));
    return list.length > 40
      ? [...items, { group, text: `${list.length} files in all`, rank: rankOf(0) }]
      : items;
  };
  const rankOf = (index: number): number =>
    graded(index < essentialFiles ? ranks.essential : ranks.state, index);
  const items = [
    ...touched.map((file, index) => {
      // The first files of a session are often its subject, and the last ones its state.
      const place = Math.min(touched.length - 1 - index, 2 * index + 3);
      return {
        group: groupOf(file, changes.get(file.path), scene),
        text: showLocated(file, scene),
        rank: rankOf(place),
      };
    }),
    ...fromGit(byShell, "Changed during the session, by a command or by hand", (index) =>
      rankOf(touched.length + index),
    ),
  ].filter(({ text }) => !isKnown(text.split("`")[1] ?? text));
  return listPart("files", "Files changed", "file", [
    ...items,
    ...fromGit(later, "Modified after the session's last record", (index) => rankOf(index + 5)),
    ...fromGit(
      others.filter(({ path }) => !inherited.includes(path) && !isKnown(path)),
      otherWork,
      (index) => graded(ranks.state, index + 5),
    ),
  ]);
}

export const otherWork = "Also uncommitted, with no sign that this session changed it";
