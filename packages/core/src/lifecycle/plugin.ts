// What the plugins that carry a copy of Baton have in common.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { BundledFile, Check, InstallRequest } from "../adapter/index.js";
import { findProgram, holdsFiles } from "../system/index.js";

/** Runs a script beside it with a Node that is new enough, whatever the PATH. Windows has no use for it. */
export const nodeFinder = "with-node.sh";
const nodeRecord = "node-path.txt";

const finderScript = `#!/bin/sh
# Usage: ${nodeFinder} SCRIPT [ARGUMENT...]
# A desktop app's PATH may have no Node, or an old one. The one that installed the plugin comes first.
here=\${0%/*}
script=$1
shift
[ -f "$here/${nodeRecord}" ] && IFS= read -r node <"$here/${nodeRecord}" && [ -x "$node" ] && exec "$node" "$here/$script" "$@"

data=\${XDG_DATA_HOME:-$HOME/.local/share}
for node in "$(command -v node)" /opt/homebrew/bin/node /usr/local/bin/node /usr/bin/node \\
  "\${NVM_DIR:-$HOME/.nvm}"/versions/node/*/bin/node "$HOME"/.volta/tools/image/node/*/bin/node \\
  "$data"/fnm/node-versions/*/installation/bin/node "$data"/mise/installs/node/*/bin/node \\
  "$HOME"/.asdf/installs/nodejs/*/bin/node; do
  [ -x "$node" ] || continue
  case $("$node" --version 2>/dev/null </dev/null) in
    v20.1[2-9].* | v20.[2-9][0-9].* | v2[1-9].* | v[3-9][0-9].*) exec "$node" "$here/$script" "$@" ;;
  esac
done

echo "Baton needs Node 20.12 or later, and found none. Install it, then run: baton install" >&2
# A hook never fails a turn.
[ "$script" = hook.cjs ]
`;

/** The plugin's copy of Baton, in `folder`. */
export function runtimeFiles({ runtime }: InstallRequest, folder: string): BundledFile[] {
  const finder = [
    { path: nodeFinder, content: finderScript },
    { path: nodeRecord, content: `${process.execPath}\n` },
  ];
  return [...runtime, ...finder].map(({ path, content }) => ({ path: `${folder}/${path}`, content }));
}

/** The shell line of a hook. `folder` holds `runtimeFiles`, and may start with a variable. */
export function hookCommand(folder: string, args: string, platform: string = process.platform): string {
  return platform === "win32"
    ? `node "${folder}/hook.cjs" ${args}`
    : `/bin/sh "${folder}/${nodeFinder}" hook.cjs ${args}`;
}

export function jsonFile(path: string, value: unknown): BundledFile {
  return { path, content: `${JSON.stringify(value, null, 2)}\n` };
}

export interface InstalledPlugin {
  directory: string;
  /** What this Baton would install there. */
  files: readonly BundledFile[];
  skillOnly: boolean;
  /** The advice to install it again. */
  fix: string;
}

function checkFiles({ directory, files, skillOnly, fix }: InstalledPlugin, version: string): Check {
  const essential = files.filter(({ path }) => /\/(SKILL\.md|baton\.mjs|hook\.cjs)$/.test(path));
  if (!essential.every(({ path }) => existsSync(join(directory, path))))
    return { status: "problem", message: `The plugin's files are missing from ${directory}.`, fix };
  if (
    !holdsFiles(
      directory,
      files.filter(({ path }) => !path.endsWith(nodeRecord)),
    )
  )
    return { status: "warning", message: `The plugin differs from this Baton (${version}).`, fix };
  return { status: "ok", message: `Plugin ${version} is installed${skillOnly ? ", without hooks" : ""}.` };
}

/** Whether the plugin is whole and current, and has a Node to run on. */
export function checkPlugin(plugin: InstalledPlugin, { env, version }: InstallRequest): Check[] {
  const checks = [checkFiles(plugin, version)];
  const record = join(
    plugin.directory,
    plugin.files.find(({ path }) => path.endsWith(nodeRecord))?.path ?? nodeRecord,
  );
  if (existsSync(record) && !existsSync(readFileSync(record, "utf8").trim())) {
    const message =
      "The Node that the plugin was installed with is gone, so each hook has to look for another.";
    checks.push({ status: "warning", message, fix: plugin.fix });
  }
  if (!findProgram("node", env)) {
    const fix = "Put Node 20.12 or later on PATH.";
    checks.push({ status: "problem", message: "The skill runs `node`, which is not on PATH.", fix });
  }
  return checks;
}
