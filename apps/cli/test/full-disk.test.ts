// Each test runs a shell in a mount namespace of its own, with a real file system of 128 kB at $DISK.
import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { builtCli, type Scratch, scratch } from "@baton-handoff/test-support";
import { startTranscript } from "@baton-handoff/test-support/transcripts";
import { describe, expect, test } from "vitest";
import { create, draft } from "./drafts.js";

const unshare = [...(process.getuid?.() === 0 ? [] : ["--map-root-user"]), "--mount"];
const canMount = spawnSync("unshare", [...unshare, "mount", "-t", "tmpfs", "tmpfs", "/tmp"]).status === 0;
const steps = (count: number) =>
  Array.from({ length: count }, (_, index) => `- Step ${index} needs its own review.\n`).join("");

/** Runs a script, and gives what it printed and a copy of the disk as it was left. */
function onSmallDisk(user: Scratch, script: string, env = {}) {
  const [DISK, copy] = [join(user.base, "disk"), join(user.base, "copy")];
  mkdirSync(DISK, { recursive: true });
  const whole = `mount -t tmpfs -o size=128k tmpfs "$DISK" || exit 9
    baton() { "$NODE" "$CLI" "$@"; }
    hook() { "$NODE" "$HOOK" claude; }
    leave() { cat /dev/zero > "$DISK/fill" 2> /dev/null; truncate -s "-$1" "$DISK/fill"; }
    read_only() { mount --bind "$1" "$1" && mount -o remount,ro,bind "$1"; }
    ${script}
    status=$?; rm -f "$DISK/fill"; cp -a "$DISK" "$COPY"; exit $status`;
  const programs = { NODE: process.execPath, CLI: builtCli, HOOK: join(dirname(builtCli), "hook.cjs") };
  const options = {
    cwd: user.cwd,
    env: { ...user.env, ...programs, DISK, COPY: copy, ...env },
    encoding: "utf8",
  } as const;
  return { ...spawnSync("unshare", [...unshare, "sh", "-c", whole], options), copy };
}

describe.runIf(canMount)("on a nearly full disk", () => {
  test("a handoff goes whole to a temporary root, with the cause", () => {
    const user = scratch();
    user.write("../draft.md", draft("Coupon codes", `${steps(200)}The last line.`));
    const run = onSmallDisk(user, 'leave 4k; BATON_HOME="$DISK" baton create ../draft.md --json');
    const { path, warnings } = JSON.parse(run.stdout);
    expect(user.read(path)).toContain("The last line.");
    expect(warnings.join()).toContain("disk is full");
    expect(readdirSync(run.copy, { recursive: true })).toHaveLength(1);
  });

  test("a patch with no room is left out, and its handoff is saved", () => {
    const user = scratch();
    user.write("../draft.md", draft());
    user.write("plan.txt", steps(2000));
    const run = onSmallDisk(user, 'leave 12k; baton create ../draft.md --all-files --out "$DISK/"');
    expect(run).toMatchObject({
      status: 0,
      stderr: expect.stringMatching(/No patch was saved.*the disk is full/),
    });
    expect(readdirSync(run.copy)).toEqual(["coupon-codes.md"]);
    expect(user.read(join(run.copy, "coupon-codes.md"))).not.toContain(".patch");
  });

  test("the settings stay as they were", () => {
    const user = scratch();
    const settings = JSON.stringify({ args: { codex: steps(300).split("\n") } });
    user.write("../config.json", settings);
    const run = onSmallDisk(
      user,
      'cp ../config.json "$DISK"; leave 4k; BATON_HOME="$DISK" baton config set autopilot true',
    );
    expect(run).toMatchObject({ status: 2, stderr: expect.stringContaining("the disk is full") });
    expect([readdirSync(run.copy), user.read(join(run.copy, "config.json"))]).toEqual([
      ["config.json"],
      settings,
    ]);
  });

  test("a patch that does not fit changes no file", () => {
    const user = scratch();
    user.write("README.md", "edited\n");
    user.write("plan.txt", steps(2000));
    const { path } = create(user, draft(), ["--all-files"]);
    const script =
      'git clone -q --template= . "$DISK/shop"; cd "$DISK/shop"; leave 16k; baton resume "$HANDOFF" --apply-patch';
    const run = onSmallDisk(user, script, { HANDOFF: path });
    expect(run.stderr).toContain("nothing was changed");
    expect([readdirSync(join(run.copy, "shop")), user.read(join(run.copy, "shop/README.md"))]).toEqual([
      [".git", "README.md"],
      "# shop\n",
    ]);
  });

  test("a worktree that does not fit leaves no folder and no branch", () => {
    const user = scratch();
    user.git("init", "-q", "--bare", "../remote.git");
    user.git("remote", "add", "origin", "../remote.git");
    user.git("switch", "-qc", "plan");
    user.write("plan.txt", steps(2000));
    user.baton(["push", create(user, draft(), ["--all-files"]).path, "--yes"]);
    user.git("branch", "-m", "main-2");
    const run = onSmallDisk(user, 'leave 16k; baton pull coupon-codes --worktree "$DISK/new/work"');
    expect(run.stderr).toContain("No worktree was made");
    expect([readdirSync(run.copy), user.git("branch", "--list", "plan")]).toEqual([[], ""]);
  });
});

describe.runIf(canMount)("on a read-only file system", () => {
  test("a patch and a push need no write to .git", () => {
    const user = scratch();
    user.git("init", "-q", "--bare", "../remote.git");
    user.git("remote", "add", "origin", "../remote.git");
    user.write("a.js", "new\n");
    user.write("../draft.md", draft());
    const run = onSmallDisk(
      user,
      "read_only .git; baton create ../draft.md --all-files >&2; baton push --latest --yes --json",
    );
    expect(JSON.parse(run.stdout)).toMatchObject({ remote: "origin", files: ["a.js"] });
  });

  test("the newer of two safety captures wins, then and afterwards", () => {
    const user = scratch();
    const session = startTranscript("claude", user).user("Fix the cart total.").say("Working.");
    const BATON_HOME = join(user.base, "store");
    const PAYLOAD = JSON.stringify({
      session_id: session.id,
      cwd: user.cwd,
      transcript_path: session.save(),
      hook_event_name: "PreCompact",
    });
    onSmallDisk(user, 'printf %s "$PAYLOAD" | hook', { BATON_HOME, PAYLOAD });
    const [{ id }] = user.baton(["list", "--json"], { env: { BATON_HOME } }).json();
    session.user("Never touch production.").save();
    const script = 'read_only "$BATON_HOME"; printf %s "$PAYLOAD" | hook; baton show "$ID"';
    expect(onSmallDisk(user, script, { BATON_HOME, PAYLOAD, ID: id }).stdout).toContain(
      "Never touch production.",
    );
    expect(user.baton(["show", id], { env: { BATON_HOME } }).stdout).toContain("Never touch production.");
    expect(user.read(join(BATON_HOME, `${id}.md`))).toContain("Never touch production.");
  });
});
