import { join, resolve } from "node:path";
import type { Env } from "@baton-handoff/core";
import { homeDirectory } from "@baton-handoff/core/internal/system";

/** Where Codex keeps its settings and sessions. */
export function codexHome(env: Env): string {
  return env.CODEX_HOME ? resolve(env.CODEX_HOME) : join(homeDirectory(env), ".codex");
}
