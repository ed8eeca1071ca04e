// Repositories that are set up in ways that a fresh clone is not.
import { chmodSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type Scratch, scratch } from "@baton-handoff/test-support";
import { libraryFor } from "@baton-handoff/test-support/library";
import { describe, expect, test } from "vitest";
import { create, fakeToken } from "./coupon-draft.js";
import { filesUnder, twoMachines } from "./two-machines.js";

const posix = process.platform !== "win32";
const apply = (user: Scratch, path: string) => libraryFor(user).resume(path, { applyPatch: true });

async function push(user: Scratch, options = {}) {
  const { id } = await create(user);
  return libraryFor(user).push({ source: id, allFiles: true, yes: true, ...options });
}

function commit(user: Scratch, path: string, content: string) {
  user.write(path, content);
  user.git("add", "-A");
  user.git("commit", "-qm", "Work");
}

function addSubmodule(user: Scratch) {
  user.git("-c", "protocol.file.allow=always", "submodule", "-q", "add", scratch().cwd, "sub");
}

test.runIf(posix)(
  "a push leaves the repository sound, whatever refs its settings and hooks make",
  async () => {
    const { sender } = twoMachines();
    sender.git("config", "--add", "remote.origin.fetch", "+refs/*:refs/remotes/all/*");
    chmodSync(sender.write(".git/hooks/pre-push", "#!/bin/sh\ngit notes add -m Checked\n"), 0o755);
    sender.write("a.js", "new\n");
    const { id } = await push(sender);
    expect(sender.git("fsck", "--no-dangling")).toBe("");
    expect(sender.git("notes", "show")).toBe("Checked");
    expect(sender.git("show", `all/baton/${id}:handoff.md`)).toContain("Coupon codes");
  },
);

describe("a secret that the remote lacks stops a push", () => {
  test.runIf(posix).each<[string, (machines: ReturnType<typeof twoMachines>) => unknown]>([
    [
      "after the remote has dropped its commit",
      ({ sender, receiver }) => {
        sender.git("push", "-q", "origin", "main");
        commit(receiver, "clean.txt", "clean\n");
        receiver.git("push", "-qf", "origin", "main");
      },
    ],
    [
      "when a setting sends pushes elsewhere",
      ({ sender, bare }) => {
        sender.git("push", "-q", "origin", "main");
        sender.git("init", "-q", "--bare", "../public.git");
        sender.git("config", `url.${join(sender.base, "public.git")}.pushInsteadOf`, bare);
      },
    ],
    [
      "behind git replace",
      ({ sender }) => {
        commit(sender, "key.txt", "removed\n");
        sender.git("replace", "--graft", "HEAD", "HEAD~2");
      },
    ],
    [
      "in a file whose name starts with a newline",
      ({ sender }) => {
        sender.git("mv", "key.txt", "\nkey.txt");
        sender.git("commit", "-q", "--amend", "--no-edit");
      },
    ],
  ])("%s", async (_, arrange) => {
    const machines = twoMachines();
    commit(machines.sender, "key.txt", `${fakeToken}\n`);
    arrange(machines);
    await expect(push(machines.sender)).rejects.toMatchObject({ code: "secret" });
  });

  test("but not one that it has, on a branch that has moved on", async () => {
    const { sender, receiver, bare } = twoMachines((user) => user.write("fixture.txt", `${fakeToken}\n`));
    commit(receiver, "b.js", "theirs\n");
    receiver.git("push", "-q");
    const repository = filesUnder(join(sender.cwd, ".git"));
    for (const remote of ["origin", bare]) expect(await push(sender, { remote })).toMatchObject({ remote });
    expect(filesUnder(join(sender.cwd, ".git"))).toEqual(repository);
  });
});

test("a push names the submodules and LFS content of its commits", async () => {
  const { sender } = twoMachines();
  addSubmodule(sender);
  commit(sender, "art.psd", "version https://git-lfs.github.com/spec/v1\n");
  expect((await push(sender)).warnings).toEqual([
    expect.stringMatching(/move sub\. A submodule/),
    expect.stringMatching(/LFS content.*art\.psd/),
  ]);
});

test("a patch names an ignored file beside a submodule's, and a change that is only staged", async () => {
  const user = scratch();
  addSubmodule(user);
  commit(user, ".gitignore", "local.txt\n");
  user.write("staged.txt", "work\n");
  user.git("add", "staged.txt");
  rmSync(join(user.cwd, "staged.txt"));
  const files = ["sub/README.md", "local.txt"];
  for (const path of files) user.write(path, "work\n");
  const { patch } = await create(user, { patch: true, files });
  expect(patch.leftOut.map(({ path }) => path)).toEqual(["sub", "local.txt", "staged.txt"]);
});

test("a token is found between a database's values, and a program's symbols are none", async () => {
  const user = scratch();
  user.write("dev.db", `SQLite format 3\0github${fakeToken}alice\0`);
  user.write("solver.so", "\0Highs_getSolutionForModel2WithBasis\0_ZN5highs_parallel12TaskExecutor\0");
  expect((await create(user, { allFiles: true })).patch).toEqual({
    files: ["solver.so"],
    leftOut: [{ path: "dev.db", reason: "holds a secret: github-token" }],
  });
});

test.runIf(posix)("a patch does not drop what the receiver's filter hides from git", async () => {
  const { sender, receiver } = twoMachines();
  sender.write("README.md", "# shop\nmore\n");
  const { path } = await create(sender, { allFiles: true });
  receiver.git("config", "filter.strip.clean", "grep -v Output");
  receiver.write(".git/info/attributes", "*.md filter=strip\n");
  receiver.write("README.md", "# shop\nOutput of a long run\n");
  await expect(apply(receiver, path)).rejects.toThrow(/nothing was changed.*filter.*README\.md/);
  expect(receiver.read("README.md")).toContain("Output");
  receiver.write("README.md", "# shop\n");
  expect((await apply(receiver, path)).verdict).toBe("HANDOFF VERIFIED");
});

test("a rename that changes only the case keeps the file", async () => {
  const { sender, receiver } = twoMachines();
  sender.git("mv", "README.md", "readme.md");
  await apply(receiver, (await create(sender, { allFiles: true })).path);
  expect(filesUnder(receiver.cwd)).toEqual(filesUnder(sender.cwd));
});

describe("a pulled worktree holds all of the work", () => {
  test("beside a sparse checkout, which refuses the patch", async () => {
    const { sender, receiver } = twoMachines((user) => user.write("lib/old.js", "old\n"));
    rmSync(join(sender.cwd, "lib/old.js"));
    const { id } = await push(sender);
    receiver.git("sparse-checkout", "set", "src");
    const { worktree } = await libraryFor(receiver).pull({ id, worktree: "../work" });
    expect(receiver.git("-C", worktree.path, "status", "--porcelain")).toBe("D lib/old.js");
    await expect(apply(receiver, id)).rejects.toThrow("lib/old.js is outside this sparse checkout");
    expect(existsSync(join(receiver.cwd, "lib"))).toBe(false);
  });

  test("with files that git ignores, and from a git hook, whose variables lead to the user's checkout", async () => {
    const { sender, receiver } = twoMachines((user) => user.write(".gitignore", "*.gen\n"));
    sender.write("a.gen", "new\n");
    sender.git("add", "-f", "a.gen");
    const { id } = await push(sender);
    receiver.write("mine.txt", "staged\n");
    receiver.git("add", ".");
    const GIT_DIR = join(receiver.cwd, ".git");
    const env = { GIT_DIR, GIT_WORK_TREE: receiver.cwd, GIT_INDEX_FILE: join(GIT_DIR, "index") };
    const { worktree } = await libraryFor(receiver, { env }).pull({ id, worktree: "../work" });
    expect(receiver.git("status", "--porcelain")).toBe("A  mine.txt");
    expect(receiver.git("-C", worktree.path, "status", "--porcelain")).toBe("A a.gen");
    expect((await libraryFor(receiver, { cwd: worktree.path }).verify(id)).verdict).toBe("HANDOFF VERIFIED");
  });
});

test("work from before the first commit is pulled as a patch", async () => {
  const [sender, receiver] = [scratch({ git: false }), scratch({ git: false })];
  const remote = join(sender.base, "remote.git");
  sender.git("init", "-q", "--bare", remote);
  for (const user of [sender, receiver]) user.git("init", "-q", "-b", "main");
  sender.write("a.js", "new\n");
  const { id } = await push(sender, { remote });
  expect((await libraryFor(receiver).pull({ remote })).next).toBe(`baton resume ${id} --apply-patch`);
  expect((await apply(receiver, id)).verdict).toBe("HANDOFF VERIFIED");
});
