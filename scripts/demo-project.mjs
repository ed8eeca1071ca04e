// The project in which the bundled usage-limit session ran, as that session left it.
import { execFileSync } from "node:child_process";
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

const fixture = new URL("../fixtures/sessions/claude/usage-limit/", import.meta.url);
const recordedDirectory = "/home/dev/shop";
const sessionAgeMs = 150_000;

const committed = {
  "src/cart.js": "export const total = (items) => items.reduce((n, i) => n + i.price, 0);\n",
};
const uncommitted = {
  "src/cart.js": "export const total = (items) => items.reduce((n, i) => n + i.price * i.qty, 0);\n",
  "src/coupon.js": "export const lookup = (code) => ({ SAVE10: 10 })[code];\n",
  "test/coupon.test.js": 'import { lookup } from "../src/coupon.js";\n',
};

function writeFiles(directory, files, time = new Date()) {
  for (const [name, content] of Object.entries(files)) {
    const path = join(directory, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    utimesSync(path, time, time);
  }
}

function startingAt(time, transcript) {
  const timestamps = /(?<="timestamp":")[^"]+/g;
  const shift = time - Date.parse(transcript.match(timestamps)[0]);
  return transcript.replace(timestamps, (recorded) => new Date(Date.parse(recorded) + shift).toISOString());
}

/** Calls `use` with the `cwd` and `env` of a user who has just hit the limit, then removes it all. */
export function withDemoProject(use) {
  const home = realpathSync.native(mkdtempSync(join(tmpdir(), "baton-demo-")));
  const cwd = join(home, "shop");
  const { PATH, SystemRoot, NO_COLOR, TERM } = process.env;
  const env = {
    PATH,
    SystemRoot,
    NO_COLOR,
    TERM,
    HOME: home,
    USERPROFILE: home,
    TMPDIR: home,
    BATON_SYSTEM_TMP: home,
  };
  const identity = ["-c", "user.name=Demo", "-c", "user.email=demo@example.invalid"];
  const git = (...args) => execFileSync("git", [...identity, ...args], { cwd, env, stdio: "ignore" });
  try {
    const [name] = readdirSync(fixture);
    const transcript = readFileSync(new URL(name, fixture), "utf8");
    const startedAt = new Date(Date.now() - sessionAgeMs);
    const moved = startingAt(startedAt, transcript).replaceAll(
      recordedDirectory,
      JSON.stringify(cwd).slice(1, -1),
    );
    writeFiles(join(home, ".claude", "projects", cwd.replace(/[^a-zA-Z0-9]/g, "-")), { [name]: moved });

    writeFiles(cwd, committed);
    git("init", "-b", "main");
    git("add", ".");
    git("commit", "-m", "Initial commit");
    writeFiles(cwd, uncommitted, startedAt);
    return use({ cwd, env });
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}
