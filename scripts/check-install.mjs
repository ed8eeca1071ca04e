// Runs the README's install line in a fresh clone, deletes the clone, and passes a session with what is left.
// It uses the Node and npm on PATH. With --newest it fetches the newest of each that Baton supports.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { installSuite } from "../tests/hosts/runner/hosts.mjs";
import { withDemoProject } from "./demo-project.mjs";

const root = resolve(import.meta.dirname, "..");
const newest = { name: "npm", node: "24.15", packages: { npm: "12.2.3" }, variants: {} };

function newestTools() {
  const [{ directory, node }] = installSuite(
    newest,
    resolve(process.env.BATON_HOSTS_DIR || join(root, "tests/hosts/.installed")),
  );
  return [join(directory, "node_modules/.bin"), join(node, "bin")];
}

const work = mkdtempSync(join(tmpdir(), "baton-install-"));
process.on("exit", () => rmSync(work, { recursive: true, force: true, maxRetries: 5 }));
const [clone, prefix] = [join(work, "clone"), join(work, "prefix")];
const tools = process.argv.includes("--newest") ? newestTools() : [];
const PATH = [join(prefix, "bin"), ...tools, process.env.PATH].join(delimiter);
// `npm run` hands its own settings down, and a user's shell has none of them.
const inherited = Object.entries(process.env).filter(
  ([name]) => !/^npm_(?:package|lifecycle|execpath|config_(?:local_|global_)?prefix)/.test(name),
);
const env = { ...Object.fromEntries(inherited), PATH, npm_config_prefix: prefix };
const shell = (line, options) =>
  execFileSync("sh", ["-c", line], { env, encoding: "utf8", ...options }).trim();

execFileSync("git", ["clone", "--quiet", root, clone]);
const [line] = /^npm .*# install$/m.exec(readFileSync(join(clone, "README.md"), "utf8"));
console.log(`Node ${shell("node --version")}, npm ${shell("npm --version")}: ${line}`);
shell(line, { cwd: clone });
rmSync(clone, { recursive: true, force: true });

const { status, stdout, stderr } = withDemoProject((place) =>
  spawnSync(join(prefix, "bin/baton"), ["pass", "codex", "--print"], {
    cwd: place.cwd,
    env: { ...place.env, PATH },
    encoding: "utf8",
  }),
);
assert.equal(status, 0, stderr);
assert.match(stdout, /HANDOFF VERIFIED[\s\S]*coupon codes must be case-insensitive/);
console.log("The installed command passed a session on.");
