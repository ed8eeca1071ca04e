import { chmodSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import type { Scratch } from "./scratch.js";

/** Makes the user's PATH hold only `node`, and a `claude` that has a version and remembers an installed plugin. */
export function standInClaude({ base, env, write }: Scratch, version = "2.1.358") {
  const installed = join(base, "claude-has-plugin");
  const script = `#!/bin/sh
case "$*" in
  --version) echo "${version} (Claude Code)" ;;
  "plugin install "*) : >"${installed}" ;;
  "plugin list --json") [ -f "${installed}" ] && echo '[{"id":"baton@baton","scope":"user"}]' || echo "[]" ;;
  *--json) echo "[]" ;;
esac
`;
  env.PATH = join(base, "bin");
  chmodSync(write(join(env.PATH, "claude"), script), 0o755);
  symlinkSync(process.execPath, join(env.PATH, "node"));
}
