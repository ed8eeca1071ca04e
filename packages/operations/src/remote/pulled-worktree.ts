import { existsSync, mkdirSync, readFileSync, rmdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { BatonError, type Place } from "@baton-handoff/core";
import { entriesOf, fileError, replaceFile, typedPath } from "@baton-handoff/core/internal/system";
import {
  applyPatch,
  askGit,
  findProject,
  joinZ,
  readGit,
  runGit,
  splitZ,
} from "@baton-handoff/core/internal/workspace";
import type { Context } from "../context.js";
import { findSessions, sessionHosts } from "../sessions/list.js";
import { isInWorktree } from "../sessions/place.js";
import type { Incoming } from "./incoming.js";

/** In the worktree's own git directory, so that it goes when the worktree does. It holds the handoff's id. */
const markName = "baton-handoff";

/** A hooks folder inside the tree would be the sender's code, and a sparse checkout may lack the work's files. */
const checkout = { seconds: 600, config: { "core.hooksPath": "/dev/null", "core.sparseCheckout": false } };

/** Git sets these for its hooks and aliases. They lead to the user's own checkout, in whatever directory. */
const ownCheckout = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };

export interface PulledWorktree {
  path: string;
  /** Null when the head is detached, as it is where the recorded name is taken. */
  branch: string | null;
  /** The uncommitted files. */
  files: string[];
}

/** The stored handoff that this worktree was made for, and when. */
export async function findPulled(context: Context): Promise<{ id: string; at: number } | undefined> {
  const { gitDirectory } = await context.project();
  const mark = gitDirectory && join(gitDirectory, markName);
  if (!mark || !existsSync(mark)) return undefined;
  const file = context.store.find(readFileSync(mark, "utf8").trim(), "");
  return file && { id: file.id, at: statSync(mark).mtimeMs };
}

/** The id of that handoff, until a session has worked in this worktree: so long, it is the work that is here. */
export async function findWaitingPull(context: Context): Promise<string | undefined> {
  const pulled = await findPulled(context);
  if (!pulled) return undefined;
  const { root } = await context.project();
  const sessions = await findSessions(context, sessionHosts(context), { within: root });
  const isTakenUp = sessions.some(
    ({ cwd, updatedAt }) => isInWorktree(root, cwd) && Date.parse(updatedAt) > pulled.at,
  );
  return isTakenUp ? undefined : pulled.id;
}

/** The absolute path, which must be free. */
export function worktreePath(place: Place, typed: string): string {
  if (typed === "") throw new BatonError("usage", "--worktree is empty. Give it a new directory.");
  const path = typedPath(place, typed);
  if (!existsSync(path) || (statSync(path).isDirectory() && entriesOf(path).length === 0)) return path;
  throw new BatonError("exists", `${path} already exists, and Baton never overwrites. Name a new directory.`);
}

/** A name is free when it stands for nothing yet, and git takes it for a branch. */
async function claimBranch(name: string | undefined, head: string, top: Place): Promise<string | null> {
  if (!name || /^-|@\{|^refs\//.test(name) || (await askGit(["rev-parse", "--quiet", "--verify", name], top)))
    return null;
  return (await runGit(["branch", "--no-track", "--", name, head], top, checkout)).status === 0 ? name : null;
}

/** Git would not show, nor commit, a file of the work that is ignored here, such as one that was added by force. */
async function revealIgnored(files: readonly string[], place: Place): Promise<void> {
  const ignored = new Set(splitZ(await readGit(["ls-files", "-oiz", "--exclude-standard"], place)));
  const hidden = files.filter((file) => ignored.has(file)).map((file) => `:(literal)${file}`);
  if (hidden.length === 0) return;
  const args = ["add", "--intent-to-add", "--force", "--pathspec-from-file=-", "--pathspec-file-nul"];
  await readGit(args, place, { ...checkout, input: joinZ(hidden) });
}

/** This folder and those above it, as far as they do not exist. */
function missingFolders(path: string): string[] {
  return existsSync(path) || dirname(path) === path ? [] : [path, ...missingFolders(dirname(path))];
}

function removeEmpty(folders: readonly string[]): void {
  for (const folder of folders) if (existsSync(folder) && entriesOf(folder).length === 0) rmdirSync(folder);
}

/** Makes a worktree that holds the work as it was, and then stores its handoff. After a failure, none of it is left. */
export async function makeWorktree(
  top: Place,
  path: string,
  { handoff, attachment }: Incoming,
  store: () => Promise<string>,
): Promise<PulledWorktree> {
  const head = handoff.workspace?.head;
  if (!head) {
    throw new BatonError(
      "conflict",
      "This handoff records no commit, so no worktree can be made. Pull it without --worktree, and resume it with --apply-patch.",
    );
  }
  const existed = existsSync(path);
  const newFolders = missingFolders(dirname(path));
  const branch = await claimBranch(handoff.workspace?.branch, head, top);
  let isAdded = false;
  try {
    await readGit(
      ["worktree", "add", "--quiet", ...(branch ? [] : ["--detach"]), "--", path, branch ?? head],
      { ...top, env: { ...top.env, GIT_INDEX_FILE: undefined } },
      checkout,
    );
    isAdded = true;
    const there = { cwd: path, env: { ...top.env, ...ownCheckout } };
    const project = await findProject(there);
    if (project.gitProblem) throw new BatonError("git", `${project.gitProblem}.`);
    const files = attachment ? await applyPatch(project, there.env, attachment.content) : [];
    await revealIgnored(files, there);
    const id = await store();
    if (project.gitDirectory) await replaceFile(join(project.gitDirectory, markName), `${id}\n`);
    return { path, branch, files };
  } catch (cause) {
    if (isAdded) await runGit(["worktree", "remove", "--force", "--", path], top, checkout);
    if (existed) mkdirSync(path, { recursive: true });
    removeEmpty(newFolders);
    if (branch) await runGit(["branch", "-D", "--", branch], top, checkout);
    const { code, message } = fileError("write", path, cause);
    throw new BatonError(code, `No worktree was made. ${message}`, { cause });
  }
}
