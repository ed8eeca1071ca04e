// `npm start -- ARGS` runs `baton ARGS`. Alone, it passes a bundled session to Codex in a throwaway home.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import "./setup.mjs";
import { withDemoProject } from "./demo-project.mjs";

const cli = fileURLToPath(new URL("../apps/cli/dist/baton.mjs", import.meta.url));

function baton(args, place) {
  return spawnSync(process.execPath, [cli, ...args], { ...place, stdio: "inherit" }).status ?? 1;
}

const args = process.argv.slice(2);
if (args.length > 0) {
  // npm runs scripts at the top of the package, wherever the user stands.
  process.exitCode = baton(args, { cwd: process.env.INIT_CWD });
} else {
  process.stderr.write(
    "A Claude Code session has hit its usage limit. This is what Codex would receive.\n\n",
  );
  process.stderr.write("$ baton pass codex --print\n");
  process.exitCode = withDemoProject((place) => baton(["pass", "codex", "--print"], place));
}
