// Writes everything that a release ships into artifacts/, or into the directory given.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, relative, resolve, sep } from "node:path";
import { zipSync } from "fflate";

const root = resolve(import.meta.dirname, "..");
const target = resolve(process.argv[2] ?? join(root, "artifacts"));
const { version } = JSON.parse(readFileSync(join(root, "apps/cli/package.json"), "utf8"));

function node(args, options) {
  execFileSync(process.execPath, args, { ...options, encoding: "utf8", stdio: "pipe" });
}

/** pnpm, unlike npm, replaces `workspace:` and `catalog:` with versions. */
function packPackages() {
  const filters = ["--filter", "./packages/*", "--filter", "./apps/*"];
  node([join(root, "node_modules/pnpm/bin/pnpm.cjs"), ...filters, "pack", "--pack-destination", target], {
    cwd: root,
  });
}

/** The plugin as `baton install HOST --out` writes it, by path. */
function pluginFiles(host) {
  const home = mkdtempSync(join(tmpdir(), "baton-pack-"));
  const plugin = join(home, "plugin");
  try {
    const args = [join(root, "apps/cli/dist/baton.mjs"), "install", host, "--out", plugin];
    const env = { HOME: home, USERPROFILE: home, BATON_SYSTEM_TMP: home, TMPDIR: home };
    node(args, { cwd: home, env });
    return (
      readdirSync(plugin, { recursive: true, withFileTypes: true })
        // The compile cache and the path of Node are optional, and belong to the machine that packs.
        .filter((entry) => entry.isFile() && !/\.cache$|^node-path\.txt$/.test(entry.name))
        .map((entry) => join(entry.parentPath, entry.name))
        .sort()
        .map((path) => [relative(plugin, path).replaceAll(sep, "/"), readFileSync(path)])
    );
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

/** The others get only a skill, which `baton install` writes. */
function hostsWithHooks() {
  return readdirSync(join(root, "packages"))
    .filter((name) => existsSync(join(root, "packages", name, "src/hooks")))
    .map((name) => name.replace("adapter-", ""));
}

function packPlugin(host) {
  const files = [...pluginFiles(host), ["LICENSE", readFileSync(join(root, "LICENSE"))]];
  const entries = Object.fromEntries(files.map(([path, content]) => [`baton/${path}`, content]));
  // With a fixed time, the same source gives the same bytes.
  const zip = zipSync(entries, { mtime: new Date(2020, 0, 1), level: 9 });
  const name = `baton-${host}-plugin-${version}.zip`;
  writeFileSync(join(target, name), zip);
  writeFileSync(
    join(target, `${name}.sha256`),
    `${createHash("sha256").update(zip).digest("hex")}  ${name}\n`,
  );
}

mkdirSync(target, { recursive: true });
const isArtifact = (name) => /^baton-.*\.(?:tgz|zip|zip\.sha256)$/.test(name);
for (const name of readdirSync(target).filter(isArtifact)) rmSync(join(target, name));
packPackages();
for (const host of hostsWithHooks()) packPlugin(host);
for (const name of readdirSync(target).filter(isArtifact)) console.log(join(target, name));
