import { type Handoff, textOfRole } from "../../model/index.js";
import { countOf } from "../../system/index.js";
import type { Change, WorkingTree } from "../../workspace/index.js";
import { bareBlock } from "../blocks.js";
import type { CaptureContext } from "../context.js";
import type { FileChange, SessionDigest } from "../digest/types.js";
import { type Item, listPart, type Part } from "../part.js";
import {
  below,
  isTemporary,
  joinPath,
  type Located,
  locate,
  type Site,
  showLocated,
  topOf,
} from "../paths.js";
import { phrases } from "../phrases.js";
import { codeSpans } from "../quote.js";
import { nthIn, type Priority } from "../weights.js";
import { liveStart } from "./ending.js";

export type TouchedFile = FileChange & Located;

/** A file's time and a transcript's come from different clocks, and are written at different moments. */
const clockSlack = 5000;
const essentialFiles = 10;
/** Of the files that only git knows about, in each group. */
const maxListed = 30;

/** What the session's tools changed, least recently first. */
export function touchedFiles(site: Site): TouchedFile[] {
  const files = new Map<string, TouchedFile>();
  for (const file of site.digest.files) {
    const located = locate(file.path, site);
    const created = files.get(located.path)?.created ?? file.created;
    // Under two spellings of its path, neither account of a file is whole.
    const undone = file.undone && !files.has(located.path);
    files.delete(located.path);
    files.set(located.path, { ...file, ...located, created, undone });
  }
  return [...files.values()];
}

export function changedAfterSession({ session }: SessionDigest, { modifiedAt }: Change): boolean {
  return modifiedAt > Date.parse(session.updatedAt) + clockSlack;
}

/** Files that no edit tool touched, but that a command named or that changed while commands ran. */
function shellChanges(
  digest: SessionDigest,
  tree: WorkingTree | undefined,
  touched: readonly TouchedFile[],
): Record<"named" | "timed", string[]> {
  const runs = digest.runs.filter(({ outcome }) => outcome !== "declined");
  const known = new Set(touched.map(({ path }) => path));
  const named = new Set(
    runs
      .flatMap(({ targets, outcome }) => (outcome === "passed" ? targets : []))
      .map((path) => locate(path, { digest, tree }))
      .flatMap(({ path, local }) => (local || known.has(path) ? [] : path)),
  );
  const start = runs.length > 0 ? Date.parse(digest.session.startedAt ?? "") : Number.NaN;
  const timed = (tree?.changes ?? []).filter(
    (change) =>
      !known.has(change.path) &&
      !named.has(change.path) &&
      change.modifiedAt >= start &&
      !changedAfterSession(digest, change),
  );
  return { named: [...named], timed: timed.map(({ path }) => path) };
}

/** The files that this session changed, relative to the top of the tree. */
export function sessionFiles(digest: SessionDigest, tree: WorkingTree | undefined): string[] {
  const touched = touchedFiles({ digest, tree });
  const { named, timed } = shellChanges(digest, tree, touched);
  return [...touched.flatMap(({ path, local }) => (local ? [] : path)), ...named, ...timed];
}

function groupOf(
  file: TouchedFile,
  change: Change | undefined,
  { digest, tree, commits }: CaptureContext,
): string {
  if (file.deleted) return file.created ? phrases.createdThenDeleted : "Deleted";
  const later = digest.runs.filter(({ at, outcome }) => at > file.at && outcome === "passed");
  const isRemoved = later.some(({ removes }) =>
    removes.some((path) => locate(path, { digest, tree }).path === file.path),
  );
  if (isRemoved && (!change || change.state === "deleted"))
    return file.created ? phrases.createdThenDeleted : "Deleted";
  const name = file.path.slice(file.path.lastIndexOf("/") + 1);
  const reverted = file.undone || later.some(({ kind, key }) => kind === "revert" && key.includes(name));
  const how = `${file.created ? "New" : "Edited"}${file.bySubagentOnly ? " by a subagent" : ""}`;
  if (!tree?.git || file.local) return reverted ? `${how}, then ${phrases.reverted}` : how;
  if (change?.state === "deleted") return "Deleted";
  if (change)
    return `${change.state === "new" ? "New" : "Edited"}${file.bySubagentOnly ? " by a subagent" : ""}, uncommitted`;
  if (reverted) return `${how}, then ${phrases.reverted}`;
  if (digest.commits.some(({ at }) => at > file.at) || commits?.length)
    return `${how}, with nothing left uncommitted`;
  return `${how}, but git shows no change now (${phrases.reverted} or ignored)`;
}

export function filesPart(context: CaptureContext): Part {
  const { digest, tree, otherTree, isKnown } = context;
  const otherName = otherTree && showLocated({ ...locate(otherTree, context), local: false }, context);
  const touched = touchedFiles(context);
  const start = liveStart(digest);
  const changes = new Map(tree?.changes.map((change) => [change.path, change]));
  const { named, timed } = shellChanges(digest, tree, touched);
  const own = new Set([...touched.map(({ path }) => path), ...named, ...timed]);
  const later = new Set(
    [...changes.values()].flatMap((change) => (changedAfterSession(digest, change) ? change.path : [])),
  );
  const inherited = context.parents.map(({ handoff }) => textOfRole(handoff, "files")).join("\n");
  const others = [...changes.keys()].filter((path) => tree?.git && !own.has(path) && !later.has(path));

  const isRemoved = (path: string): boolean => {
    const names = (paths: readonly string[]): boolean =>
      paths.some((each) => locate(each, { digest, tree }).path === path);
    return names(
      digest.runs.findLast(({ targets, outcome }) => outcome === "passed" && names(targets))?.removes ?? [],
    );
  };

  const priorityAt = (place: number): Priority => {
    if (place < essentialFiles) return nthIn("essential", place);
    return nthIn(place < 2 * essentialFiles ? "state" : "findings", (place - essentialFiles) / 2 + 2);
  };
  const listed = (group: string, paths: readonly string[], firstPlace: number, isSaid = isKnown): Item[] => {
    const items = paths
      .slice(0, maxListed)
      .filter((path) => !isSaid(path))
      .map((path, index) => ({
        group,
        text: showLocated({ path, local: false }, context),
        priority: priorityAt(firstPlace + index),
      }));
    const more = {
      group,
      text: `(${countOf(paths.length, "file")} in all)`,
      priority: priorityAt(firstPlace),
    };
    return paths.length > maxListed ? [...items, more] : items;
  };
  return listPart("files", "Files changed", "file", [
    ...touched.flatMap((file, index) => {
      if (isKnown(file.path) || digest.plans.some(({ path }) => path === file.path)) return [];
      // The first files of a session are often its subject, and the last ones its state.
      const rank = Math.min(touched.length - 1 - index, 2 * index + 3);
      const place =
        file.at > start ? Math.min(rank, essentialFiles + rank / 4) : 1.5 * rank + essentialFiles / 2;
      const group = groupOf(file, changes.get(file.path), context);
      const elsewhere = otherTree && below(otherTree, joinPath(topOf(context), file.path));
      if (elsewhere) {
        const text = showLocated({ path: elsewhere, local: false }, context);
        return {
          group: `${file.deleted ? "Deleted" : file.created ? "New" : "Edited"} in ${otherName}`,
          text,
          priority: priorityAt(place),
        };
      }
      return {
        group: otherTree && !file.local ? `${group} (in the session's own folder)` : group,
        text: showLocated(file, context),
        priority: isTemporary(file.path)
          ? nthIn("findings", place)
          : priorityAt(file.local ? place + essentialFiles : place),
      };
    }),
    ...listed(
      "Written by a command",
      named.filter((path) => !isRemoved(path)),
      touched.length,
    ),
    ...listed("Moved or removed by a command", named.filter(isRemoved), touched.length),
    ...listed("Changed during the session, by a command or by hand", timed, touched.length + named.length),
    ...listed(phrases.modifiedLater, [...later], essentialFiles / 2, () => false),
    ...listed(
      phrases.notThisSession,
      others,
      essentialFiles,
      (path) => isKnown(path) || inherited.includes(path),
    ),
  ]);
}

/** Groups that hold no change of the session's own. */
const notCarried = [
  phrases.modifiedLater,
  phrases.notThisSession,
  phrases.createdThenDeleted,
  phrases.reverted,
];

/** Reads back the files that a handoff lists as its work's own, whoever wrote it. */
export function changedFilesOf(handoff: Handoff): string[] {
  return textOfRole(handoff, "files")
    .split("\n")
    .flatMap((line) => {
      const [label = ""] = line.split("`");
      if (notCarried.some((group) => label.includes(group))) return [];
      const [first = "", ...rest] = codeSpans(line);
      if (/^- \w+ in $/.test(label)) return rest.map((path) => joinPath(first, path));
      return line.includes("`") ? codeSpans(line) : (bareBlock(line).match(/^\S+[./]\w+/) ?? []);
    });
}
