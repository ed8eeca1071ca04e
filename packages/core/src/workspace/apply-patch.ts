import { basename, dirname, join, resolve } from "node:path";
import { safeLine } from "../redaction/index.js";
import { BatonError, type Env, entriesOf, messageOf, pathWithin } from "../system/index.js";
import { newSecretsIn } from "./file-secrets.js";
import { askGit, readGit, splitZ } from "./git.js";
import { absentMode } from "./git-status.js";
import { foldersAbove, statInTree } from "./hashing.js";
import { describeObjects, readObjects } from "./objects.js";
import { maxPatchBytes, type PatchSection, splitPatch } from "./patch-sections.js";
import { PrivateIndex, type TreeChange } from "./private-index.js";
import type { Project } from "./project.js";
import { swapFiles } from "./swap-files.js";

/** A binary hunk is compressed, so a small patch can stand for far more. */
const maxUnpackedBytes = 16 * maxPatchBytes;

type FileSection = PatchSection & { path: string };

/** The file of each section of a patch, in order. `top` is the top of a worktree, as git omits what is above it. */
export async function listPatchedFiles(patch: Buffer, top: { cwd: string; env: Env }): Promise<string[]> {
  const counts = splitZ(
    await readGit(["apply", "--numstat", "-z", "--whitespace=nowarn"], top, { input: patch }),
  );
  return counts.map((line) => line.replace(/^\S+\t\S+\t/, ""));
}

async function readSections(index: PrivateIndex, patch: Buffer): Promise<FileSection[]> {
  const [paths, sections] = [await listPatchedFiles(patch, index.place), splitPatch(patch)];
  const isInside = (path: string): boolean =>
    pathWithin(index.place.cwd, resolve(index.place.cwd, path)) === path;
  if (paths.length !== sections.length || !paths.every(isInside)) throw new Error("Baton did not make it");
  return sections
    .map((section, at) => ({ ...section, path: paths[at] ?? "" }))
    .filter(({ submodule }) => !submodule);
}

/** Where the file system ignores case, a file answers to both names of a rename from `a.js` to `A.js`. */
function filesOnDisk(root: string, paths: readonly string[]): Set<string> {
  const found = paths.filter((path) => statInTree(root, path)?.isDirectory() === false);
  const spellings = new Map<string, number>();
  const folded = (path: string): string => path.normalize("NFC").toLowerCase();
  for (const name of found.map(folded)) spellings.set(name, (spellings.get(name) ?? 0) + 1);
  const isSpelledSo = (path: string): boolean =>
    [...foldersAbove(path), path].every((each) =>
      entriesOf(join(root, dirname(each))).some(({ name }) => name === basename(each)),
    );
  return new Set(found.filter((path) => spellings.get(folded(path)) === 1 || isSpelledSo(path)));
}

/** A sparse checkout has files that are not on disk, and that the patch could neither edit nor delete. */
async function refuseSparse(index: PrivateIndex, absent: readonly string[]): Promise<void> {
  const listed = new Set(splitZ(await readGit(["ls-files", "-t", "-z"], index.place)));
  const outside = absent.find((path) => listed.has(`S ${path}`));
  if (outside) throw new Error(`${outside} is outside this sparse checkout. Add it with git sparse-checkout`);
}

/** A filter such as nbstripout hides a part of a file from git, which a new version would then lack. */
async function refuseFiltered(index: PrivateIndex, paths: readonly string[]): Promise<void> {
  const filtered = [...(await index.filtersOf(paths)).keys()];
  const [path] = filtered.length > 0 ? await index.unlikeCheckout(filtered) : [];
  if (path) throw new Error(`a git filter hides a part of ${path}, which would be lost`);
}

/** Fills the index with the commit, and with the patch's files as they are on disk. Gives those that are there. */
async function loadCurrent(index: PrivateIndex, sections: readonly FileSection[]): Promise<Set<string>> {
  await index.load(await askGit(["rev-parse", "--quiet", "--verify", "HEAD"], index.place));
  const paths = [...new Set(sections.map(({ path }) => path))];
  const present = filesOnDisk(index.place.cwd, paths);
  const absent = paths.filter((path) => !present.has(path));
  await refuseSparse(index, absent);
  await index.update([...present], absent);
  return present;
}

/** The sections whose files do not yet have the contents and the mode that the patch gives them. */
async function stillToApply(index: PrivateIndex, sections: readonly FileSection[]): Promise<FileSection[]> {
  const entries = splitZ(await index.git(["ls-files", "--stage", "-z"]));
  const current = new Map(
    entries.map((entry) => [entry.slice(entry.indexOf("\t") + 1), entry.split(" ", 2)]),
  );
  const lastOf = new Map(sections.map((section) => [section.path, section]));
  return sections.filter((section) => {
    const { path, deletes, newId = "", newMode } = lastOf.get(section.path) ?? section;
    const [mode, id] = current.get(path) ?? [];
    return deletes ? id !== undefined : !id?.startsWith(newId) || (newMode ?? mode) !== mode;
  });
}

/** False when the patch is there already, among edits of the receiver's own. */
async function applyToIndex(index: PrivateIndex, patch: Buffer): Promise<boolean> {
  try {
    await index.apply(patch);
    return true;
  } catch (error) {
    return index.apply(patch, "--reverse", "--check").then(
      () => false,
      () => Promise.reject(error),
    );
  }
}

async function refuseSecrets(index: PrivateIndex, written: readonly TreeChange[]): Promise<void> {
  const objects = await describeObjects(
    written.flatMap(({ before, after }) => [before.id, after.id]),
    index.place,
  );
  const size = [...objects.values()].reduce((sum, object) => sum + object.size, 0);
  if (size > maxUnpackedBytes) throw new Error(`its files are larger than ${maxUnpackedBytes / 2 ** 20} MiB`);
  const contents = await readObjects([...objects.keys()], index.place);
  for (const { path, before, after } of written) {
    const [old = Buffer.alloc(0), content = Buffer.alloc(0)] = [before, after].map(({ id }) =>
      contents.get(id),
    );
    const kinds = newSecretsIn(content, [old]);
    if (kinds.length === 0) continue;
    throw new BatonError(
      "secret",
      `The patch holds a secret (${kinds.join(", ")}, in ${safeLine(path)}), so it was not applied.`,
    );
  }
}

/** Works the result out in the private index, where a failure costs nothing. */
async function planChanges(index: PrivateIndex, patch: Buffer): Promise<TreeChange[]> {
  try {
    const sections = await readSections(index, patch);
    const present = await loadCurrent(index, sections);
    const pending = await stillToApply(index, sections);
    if (pending.length === 0) return [];
    const read = new Set(pending.map(({ path }) => path));
    await refuseFiltered(
      index,
      [...read].filter((path) => present.has(path)),
    );
    const before = await index.writeTree();
    if (!(await applyToIndex(index, Buffer.concat(pending.map(({ content }) => content))))) return [];
    const changes = await index.compare(before, await index.writeTree());
    const unread = changes.find(({ path }) => !read.has(path));
    if (unread) throw new Error(`it would replace ${unread.path}`);
    await refuseSecrets(
      index,
      changes.filter(({ after }) => after.mode !== absentMode),
    );
    return changes;
  } catch (cause) {
    if (cause instanceof BatonError && cause.code === "secret") throw cause;
    const message = `The patch does not apply here, so nothing was changed: ${safeLine(messageOf(cause), 500)}.`;
    throw new BatonError("conflict", message, { cause });
  }
}

/** Applies a patch to the files, whole or not at all. Gives those that it changed: none, when it was in place already. */
export function applyPatch(project: Project, env: Env, patch: Buffer): Promise<string[]> {
  return PrivateIndex.use(project, env, async (index) => {
    const changes = await planChanges(index, patch);
    if (changes.length === 0) return [];
    const pathsThat = (exist: boolean): string[] =>
      changes.filter(({ after }) => (after.mode !== absentMode) === exist).map(({ path }) => path);
    const [written, deleted] = [pathsThat(true), pathsThat(false)];
    await swapFiles(project.root, {
      written,
      deleted,
      prepare: (directory) => index.checkOut(written, directory),
    });
    return changes.map(({ path }) => path);
  });
}
