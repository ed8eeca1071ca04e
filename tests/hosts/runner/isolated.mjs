import { spawn } from "node:child_process";
import { existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { runningNode } from "./hosts.mjs";
import { hiddenPrograms, suites } from "./suites.mjs";
import { systemPath } from "./system.mjs";

const checkout = resolve(import.meta.dirname, "../../..");

/** Puts an install's programs in /home/bin, or a variant's in /home/variants/NAME. Returns what to mount. */
function stageInstall(stage, { name, directory, node = runningNode, programs = [], isVariant }) {
  const bin = join(stage, isVariant ? `variants/${name}` : "bin");
  mkdirSync(bin, { recursive: true });
  for (const program of programs) {
    if (!existsSync(join(directory, "node_modules/.bin", program))) continue;
    const path = `/home/hosts/${name}/node_modules/.bin/${program}`;
    // Only the host gets the newer Node: Baton, and what the host runs, keep the one on PATH.
    const wrapper = `#!/bin/sh\nexec /home/hosts/${name}-node/bin/node ${path} "$@"\n`;
    if (node === runningNode) symlinkSync(path, join(bin, program));
    else writeFileSync(join(bin, program), wrapper, { mode: 0o755 });
  }
  return [[`hosts/${name}`, directory], ...(node === runningNode ? [] : [[`hosts/${name}-node`, node]])];
}

/** Starts vitest in fresh namespaces, where the empty folder `stage` becomes /home and holds these installs. */
export function startIsolated(stage, installs, vitestArgs, stdio) {
  const mounts = [
    ["baton", checkout],
    ["node", runningNode],
    ...installs.flatMap((install) => stageInstall(stage, install)),
  ];
  const asRoot = process.getuid() === 0 ? [] : ["--map-root-user"];
  const namespaces = ["--net", "--mount", "--pid", "--fork", "--mount-proc", "--kill-child"];
  const script = join(import.meta.dirname, "isolate.sh");
  return spawn("unshare", [...asRoot, ...namespaces, "bash", script, ...vitestArgs], {
    stdio,
    env: {
      PATH: systemPath,
      STAGE: stage,
      MOUNTS: mounts.map((mount) => mount.join(" ")).join("\n"),
      HIDDEN_PROGRAMS: hiddenPrograms().join("\n"),
      HIDDEN_FOLDERS: [homedir(), "/root", "/run", ...suites.flatMap(({ folders }) => folders)].join("\n"),
    },
  });
}
