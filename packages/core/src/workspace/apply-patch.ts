import { resolve } from "node:path";
import { safeLine } from "../redaction/index.js";
import { BatonError, type Env, messageOf, pathWithin } from "../system/index.js";
import { newSecretsIn } from "./file-secrets.js";
import { askGit, readGit, splitZ } from "./git.js";
import { absentMode } from "./git-status.js";
import { statInTree } from "./hashing.js";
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

/** Fills the index with the commit, and with the patch's files as they are on disk. */
async function loadCurrent(index: PrivateIndex, sections: readonly FileSection[]): Promise<void> {
  await index.load(await askGit(["rev-parse", "--quiet", "--verify", "HEAD"], index.place));
  const paths = [...new Set(sections.map(({ path }) => path))];
  const present = new Set(paths.filter((path) => statInTree(index.place.cwd, path)?.isDirectory() === false));
  await index.update(
    [...present],
    paths.filter((path) => !present.has(path)),
  );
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
    await loadCurrent(index, sections);
    const pending = await stillToApply(index, sections);
    if (pending.length === 0) return [];
    const before = await index.writeTree();
    if (!(await applyToIndex(index, Buffer.concat(pending.map(({ content }) => content))))) return [];
    const changes = await index.compare(before, await index.writeTree());
    const read = new Set(pending.map(({ path }) => path));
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
