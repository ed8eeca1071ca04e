import { existsSync } from "node:fs";
import { join } from "node:path";
import { BatonError, type Place } from "../system/index.js";
import { askGit, runGit } from "./git.js";
import { deletedHash, type Hashed, hashFile, hashFolder, hashOf } from "./hashing.js";
import type { Change } from "./tree.js";

/** An untracked folder with more files than this counts as one change. */
const maxFolderFiles = 1000;

/** How many space-separated fields precede the path in each kind of porcelain v2 entry. */
const fieldsBeforePath: Readonly<Record<string, number>> = { "1": 8, u: 10, "?": 1 };

export interface GitStatus {
  branch?: string;
  head?: string;
  changes: Change[];
}

/** `top.cwd` is the top of the worktree. */
export async function readGitStatus(top: Place): Promise<GitStatus> {
  const flags = ["--porcelain=v2", "--branch", "--no-ahead-behind", "--no-renames", "-z", "-unormal"];
  const { status, stdout, stderr } = await runGit(["status", ...flags], top);
  if (status !== 0) throw new BatonError("git", `git status failed: ${stderr.split("\n")[0]}`);

  const result: GitStatus = { changes: [] };
  const folders: string[] = [];
  for (const entry of String(stdout).split("\0")) {
    const fields = entry.split(" ");
    const [kind = "", flag = "", value = ""] = fields;
    if (flag === "branch.oid" && kind === "#" && value !== "(initial)") result.head = value;
    if (flag === "branch.head" && kind === "#" && value !== "(detached)") result.branch = value;
    if (!(kind in fieldsBeforePath)) continue;

    const path = fields.slice(fieldsBeforePath[kind]).join(" ");
    if (path.endsWith("/")) folders.push(path);
    else {
      const isSubmodule = kind !== "?" && existsSync(join(top.cwd, path, ".git"));
      const hashed = isSubmodule ? await hashSubmodule(top, path) : hashFile(top.cwd, path);
      const present = kind === "?" || flag.includes("A") ? "new" : "edited";
      result.changes.push({ path, state: hashed.hash === deletedHash ? "deleted" : present, ...hashed });
    }
  }
  if (folders.length > 0) result.changes = result.changes.concat(await expandFolders(top, folders));
  return result;
}

async function hashSubmodule(top: Place, path: string): Promise<Hashed> {
  const { head, changes } = await readGitStatus({ ...top, cwd: join(top.cwd, path) });
  const hash = hashOf([head, ...changes.map((change) => change.path + change.hash)].join("\n"));
  return { hash, modifiedAt: hashFile(top.cwd, path).modifiedAt };
}

async function expandFolders(top: Place, folders: readonly string[]): Promise<Change[]> {
  const contents = new Map(folders.map((folder) => [folder, [] as string[]]));
  const listing = await askGit(["ls-files", "--others", "--exclude-standard", "-z"], top);
  for (const path of listing?.split("\0") ?? []) {
    for (let end = path.indexOf("/"); end !== -1; end = path.indexOf("/", end + 1)) {
      if (contents.get(path.slice(0, end + 1))?.push(path)) break;
    }
  }
  return [...contents].flatMap(([folder, paths]): Change[] =>
    paths.length > maxFolderFiles
      ? [{ path: folder, state: "new", ...hashFolder(top.cwd, paths) }]
      : paths.map((path) => ({ path, state: "new", ...hashFile(top.cwd, path) })),
  );
}
