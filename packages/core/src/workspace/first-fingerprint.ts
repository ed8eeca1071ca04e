// The fingerprint that the first release took. Stored handoffs hold it, so this must never change.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Env, Place } from "../system/index.js";
import { type Change, maxFolderFiles } from "./changes.js";
import type { HashedTree } from "./compare-files.js";
import { readGitStatus } from "./git-status.js";
import {
  contentOf,
  deletedHash,
  type Hashed,
  hashOf,
  hashOfFiles,
  isMask,
  maskedHash,
  stampFolder,
  statOf,
} from "./hashing.js";
import type { WorkingTree } from "./tree.js";

function hashContents(root: string, path: string): Hashed {
  const stats = statOf(join(root, path));
  if (!stats) return { hash: deletedHash, modifiedAt: 0 };
  if (isMask(stats)) return { hash: maskedHash, modifiedAt: 0 };
  return { hash: hashOf(contentOf(join(root, path), stats)), modifiedAt: stats.mtimeMs };
}

async function readListedChanges(top: Place): Promise<{ head?: string; changes: Change[] }> {
  const { head, tracked, loose, folders } = await readGitStatus(top);
  const changes: Change[] = [];
  for (const { path, code } of tracked) {
    const hashed = hashContents(top.cwd, path);
    if (existsSync(join(top.cwd, path, ".git"))) {
      const inner = await readListedChanges({ ...top, cwd: join(top.cwd, path) });
      hashed.hash = hashOf([inner.head, ...inner.changes.map((one) => one.path + one.hash)].join("\n"));
    }
    const present = code.includes("A") ? "new" : "edited";
    changes.push({ path, state: hashed.hash === deletedHash ? "deleted" : present, ...hashed });
  }
  // A folder in the place of a file that is still in the index was not looked into.
  for (const { path, code } of tracked) if (code.endsWith("D")) folders.delete(`${path}/`);
  const asNew = (path: string): Change => ({ path, state: "new", ...hashContents(top.cwd, path) });
  const inFolders = [...folders].flatMap(([path, paths]): Change[] =>
    paths.length > maxFolderFiles
      ? [{ path, state: "new", ...stampFolder(top.cwd, paths) }]
      : paths.map(asNew),
  );
  return { head, changes: [...changes, ...loose.map(asNew), ...inFolders] };
}

export async function hashAsFirstRelease({ root, git, changes }: WorkingTree, env: Env): Promise<HashedTree> {
  const listed = git
    ? (await readListedChanges({ cwd: root, env })).changes
    : changes.map((change) => ({ ...change, ...hashContents(root, change.path) }));
  return {
    changes: listed.filter(({ hash }) => hash !== maskedHash),
    hashAt: (path) => hashContents(root, path).hash,
    fingerprintOf: (files) => (files.length === 0 ? "clean" : hashOfFiles(files, 16)),
  };
}
