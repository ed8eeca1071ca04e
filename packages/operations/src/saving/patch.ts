import { BatonError } from "@baton-handoff/core";
import { safeLine } from "@baton-handoff/core/internal/redaction";
import { type Attachment, asPatch } from "@baton-handoff/core/internal/store";
import { countOf, formatCount } from "@baton-handoff/core/internal/system";
import {
  askGit,
  type Change,
  countUnpushed,
  eachFile,
  findHiddenEdits,
  foldersAbove,
  joinZ,
  makePatch,
  splitZ,
  statInTree,
  type WorkingTree,
} from "@baton-handoff/core/internal/workspace";
import { redactText } from "@baton-handoff/core/redaction";
import type { Context } from "../context.js";

/** For each reason, in a message. The JSON names them all. */
const maxNamed = 100;

const unclaimed = "not known to be part of this work";

/** The files and folders that are the work's, relative to the top of the tree, or `all` uncommitted files. */
export type FileChoice = readonly string[] | "all";

export interface LeftOut {
  path: string;
  reason: string;
}

export interface PackedWork {
  /** Absent when there is no file that can travel. */
  attachment?: Attachment;
  files: string[];
  leftOut: LeftOut[];
  warnings: string[];
}

export interface Snapshot extends PackedWork {
  /** The work's own changes, whether or not they can travel. */
  changes: Change[];
  /** The files that were left out for their size. */
  oversized: string[];
}

export function nameFiles(paths: readonly string[], max: number = maxNamed): string {
  const more = paths.length > max ? ` and ${formatCount(paths.length - max)} more` : "";
  return (
    paths
      .slice(0, max)
      .map((path) => safeLine(path))
      .join(", ") + more
  );
}

/** `a.js, b.js (the reason)`, for each reason. */
export function describeLeftOut(leftOut: readonly LeftOut[], max?: number): string[] {
  return [...new Set(leftOut.map(({ reason }) => reason))].map((reason) => {
    const paths = leftOut.flatMap((file) => (file.reason === reason ? file.path : []));
    return `${nameFiles(paths, max)} (${reason})`;
  });
}

/** A path is chosen by its own name or a folder's above it, and a submodule also by a file in it. */
function chooser(choice: FileChoice): (path: string) => boolean {
  const bare = (path: string): string => path.normalize("NFC").replace(/\/$/, "");
  const named = new Set(choice === "all" ? [""] : choice.map(bare));
  if (named.has("") || named.has(".")) return () => true;
  const holders = new Set([...named].flatMap(foldersAbove));
  return (path) =>
    holders.has(bare(path)) || [bare(path), ...foldersAbove(bare(path))].some((each) => named.has(each));
}

/** The work's files that git's status does not show. */
async function unseenFiles(tree: WorkingTree, { env }: Context, choice: FileChoice): Promise<LeftOut[]> {
  const top = { cwd: tree.root, env };
  // Git answers for none of the paths if one is outside the repository, or in a submodule.
  const isOwn = (path: string): boolean =>
    /^(?![/:]|\.\.(?:\/|$))./.test(path) &&
    statInTree(tree.root, path) !== undefined &&
    !foldersAbove(path).some((folder) => statInTree(tree.root, `${folder}/.git`));
  const named = choice === "all" ? [] : [...new Set(choice)].filter(isOwn);
  const [ignored = "", hidden] = await Promise.all([
    askGit(["check-ignore", "-z", "--stdin"], top, { input: joinZ(named) }),
    findHiddenEdits(top),
  ]);
  return [
    ...splitZ(ignored).map((path) => ({ path, reason: "ignored by git" })),
    ...hidden.map((path) => ({ path, reason: "marked assume-unchanged or skip-worktree" })),
    ...(tree.stagedOnly ?? []).map((path) => ({ path, reason: "changed only in git's index" })),
  ].filter(({ path }) => tree.isWork(path));
}

/** A patch of the chosen files' uncommitted changes, with an account of every file that it lacks. */
export async function snapshotWork(
  context: Context,
  tree: WorkingTree,
  choice: FileChoice,
): Promise<Snapshot> {
  const isChosen = chooser(choice);
  const all = eachFile(tree.changes);
  const chosen = all.filter(({ path }) => isChosen(path));
  const unseen = await unseenFiles(tree, context, choice);
  const patch = await makePatch(await context.project(), context.env, tree.identity.head, chosen);

  const own = new Set([...patch.files, ...patch.leftOut.keys()]);
  const others = all.filter(({ path }) => !own.has(path) && !isChosen(path));
  const leftOut = [
    ...[...patch.leftOut].map(([path, reason]) => ({ path, reason })),
    ...unseen,
    ...others.map(({ path }) => ({
      path,
      reason: unclaimed,
    })),
  ].map(({ path, reason }) => ({ path: redactText(path).text, reason }));
  const warnings = describeLeftOut(leftOut).map((files) => `Left out of the patch: ${files}.`);
  // The others come last.
  if (others.length > 0) warnings.push(`${warnings.pop()} To add any, use --files or --all-files.`);
  if (patch.converted.length > 0) {
    warnings.push(
      `Git converts these on the way, so their line endings may differ: ${nameFiles(patch.converted)}.`,
    );
  }
  if (tree.operation) {
    warnings.push(
      `The ${tree.operation.kind} that is under way does not travel: only the files do, as they stand.`,
    );
  }
  const attachment = patch.files.length > 0 ? asPatch(patch.content) : undefined;
  const changes = all.filter(({ path }) => own.has(path));
  return { attachment, files: patch.files, leftOut, warnings, changes, oversized: patch.oversized };
}

/** Room for the frontmatter line that names a patch. */
export const patchLineLength = 80;

/** The same for `--patch`, where a failure is a warning: the handoff is still worth saving. */
export async function packWork(
  context: Context,
  tree: WorkingTree | undefined,
  choice: FileChoice,
): Promise<PackedWork> {
  const none = (cause: string): PackedWork => ({
    files: [],
    leftOut: [],
    warnings: [`No patch was saved: ${cause}.`],
  });
  if (!tree?.git) return none(tree?.gitProblem ?? "the session did not run in a git repository here");
  try {
    const { attachment, files, leftOut, warnings } = await snapshotWork(context, tree, choice);
    if (!attachment)
      warnings.unshift(...none("this work has no uncommitted change that can travel").warnings);
    const unpushed = await countUnpushed({ cwd: tree.root, env: context.env });
    if (unpushed > 0) {
      warnings.push(
        `This branch has ${countOf(unpushed, "unpushed commit")}, which a patch does not hold. \`baton push\` sends both.`,
      );
    }
    return { attachment, files, leftOut, warnings };
  } catch (error) {
    if (!(error instanceof BatonError)) throw error;
    return none(error.message.replace(/\.$/, ""));
  }
}
