import { createHash } from "node:crypto";
import { readdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import type { Env, Location, ProjectPlace } from "@baton-handoff/core";
import { homeDirectory, tempDirectory } from "@baton-handoff/core/internal/system";

const unusedHandoff = /^handoff-.*(?<!\.consumed)\.md$/;

/** Remembrall names a project's folder `<slug>-<hash of its real path>`. */
export function findRemembrallStores({ cwd, root, env }: ProjectPlace): Location[] {
  const store = join(homeDirectory(env), ".remembrall", "handoffs");
  try {
    const folders = readdirSync(store);
    const hashes = [cwd, root].map((path) =>
      createHash("md5").update(realpathSync(path)).digest("hex").slice(0, 8),
    );
    return folders
      .filter((folder) => hashes.some((hash) => folder.endsWith(`-${hash}`)))
      .map((folder) => ({ directory: join(store, folder), names: unusedHandoff, project: true }));
  } catch {
    return [];
  }
}

/** The sandbox gives Bash a `TMPDIR` of its own, while hooks and the user keep the original. */
export function listSandboxTemps(env: Env): string[] {
  const uid = process.getuid?.();
  if (uid === undefined) return [];
  const parents = [env.CLAUDE_CODE_TMPDIR, tempDirectory(env), env.BATON_SYSTEM_TMP || "/tmp"];
  return [...new Set(parents)].flatMap((parent) => (parent ? [join(parent, `claude-${uid}`)] : []));
}
