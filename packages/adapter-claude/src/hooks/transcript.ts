import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import type { Env } from "@baton-handoff/core";
import { entriesOf } from "@baton-handoff/core/internal/system";
import { configDirectory } from "../settings/index.js";

export function projectFolders(env: Env): string[] {
  const projects = join(configDirectory(env), "projects");
  return entriesOf(projects).map(({ name }) => join(projects, name));
}

/** Some versions give hooks an empty path, one in another folder, or an earlier session's. */
export function locateTranscript(sessionId: string, given: string | undefined, env: Env): string | undefined {
  const name = basename(`${sessionId}.jsonl`);
  if (given && basename(given) === name && existsSync(given)) return given;
  return (
    projectFolders(env)
      .map((folder) => join(folder, name))
      .find((path) => existsSync(path)) ?? given
  );
}
