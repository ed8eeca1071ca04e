import { chmodSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Scratch, scratch } from "@baton-handoff/test-support";
import { describe, expect, test } from "vitest";
import { create, draft, fakeToken } from "./drafts.js";

function verify(user: Scratch, source: string, args: string[] = [], options = {}) {
  const run = user.baton(["verify", source, "--json", ...args], options);
  return { status: run.status, ...run.json() };
}

function dirtyProject(options = {}) {
  const user = scratch(options);
  user.write("README.md", "edited\n");
  user.write("src/新しい file.js", "one\n");
  return { user, ...create(user) };
}

const verified = { status: 0, verdict: "HANDOFF VERIFIED", differences: [] };
const regression = (...differences: unknown[]) => ({ status: 1, verdict: "HANDOFF REGRESSION", differences });

describe("verify", () => {
  test.each([true, false])("a sandbox's mount points are no drift, but an empty file is (git: %s)", (git) => {
    const { user, id } = dirtyProject({ git });
    chmodSync(user.write(".bashrc", ""), 0o444);
    expect(verify(user, id)).toMatchObject(verified);
    user.write("__init__.py", "");
    expect(verify(user, id)).toMatchObject(regression(expect.stringContaining("__init__.py")));
  });

  test("an untouched tree verifies, from a subdirectory too, and after staging or touching", () => {
    const { user, id } = dirtyProject({ name: "my café" });
    user.git("add", ".");
    utimesSync(join(user.cwd, "README.md"), new Date(), new Date());
    expect(verify(user, id, ["--cwd", "src"])).toMatchObject(verified);
  });

  test.each<[string, (user: Scratch) => unknown, unknown]>([
    ["an edit", (user) => user.write("src/新しい file.js", "two\n"), "File: src/新しい file.js was edited"],
    ["a new file", (user) => user.write("-rf", ""), "File: -rf is new"],
    [
      "a deletion",
      (user) => rmSync(join(user.cwd, "src"), { recursive: true }),
      "File: src/新しい file.js was deleted",
    ],
    [
      "a revert",
      (user) => user.git("checkout", "README.md"),
      "File: README.md no longer has its uncommitted changes",
    ],
    ["another branch", (user) => user.git("switch", "-qc", "sale"), "Branch: was main, now sale"],
    ["a detached head", (user) => user.git("switch", "-q", "--detach"), "Branch: was main, now detached"],
    [
      "a commit of the same work",
      (user) => user.git("commit", "-qam", "Edit"),
      expect.stringMatching(/^Commit: was \w{7}, now \w{7}$/),
    ],
  ])("names %s and nothing else", (_, change, difference) => {
    const { user, id } = dirtyProject();
    change(user);
    expect(verify(user, id)).toMatchObject(regression(difference));
  });

  test("names the files of a new commit", () => {
    const user = scratch();
    const { id } = create(user);
    user.write("a.js", "");
    user.git("add", ".");
    user.git("commit", "-qm", "Add");
    expect(verify(user, id).differences).toContain("File: a.js was changed by a commit");
  });

  test("names an edited file among more than the handoff lists", () => {
    const user = scratch();
    const paths = Array.from({ length: 80 }, (_, index) => user.write(`src/part-${index}.js`, "one"));
    utimesSync(paths[0], 1, 1);
    const { id } = create(user);
    expect(verify(user, id)).toMatchObject(verified);
    user.write("src/part-0.js", "two");
    expect(verify(user, id)).toMatchObject(regression("File: src/part-0.js was written"));
  });

  test("counts a huge untracked folder as one change", () => {
    const user = scratch();
    for (let index = 0; index < 1100; index++) user.write(`build/${index}.o`, "");
    const { id } = create(user);
    expect(verify(user, id)).toMatchObject({
      ...verified,
      current: expect.stringContaining("1 uncommitted file"),
    });
    user.write("build/7.o", "changed");
    expect(verify(user, id)).toMatchObject(regression("File: build/ was edited"));
  });

  test("another worktree is not the same workspace, but finds the handoff by its topic", () => {
    const { user } = dirtyProject();
    const cwd = join(user.cwd, ".worktrees", "other");
    user.git("worktree", "add", "-q", cwd);
    expect(verify(user, "coupon-codes", [], { cwd })).toMatchObject({
      status: 1,
      verdict: "HANDOFF NEEDS COMPATIBLE WORKSPACE",
    });
  });

  test("--here accepts a shallow clone under another home, and no other repository", () => {
    const user = scratch();
    user.git("commit", "-q", "--allow-empty", "-m", "Second");
    const { path } = create(user);
    const other = scratch({ name: "blog" });
    other.git("clone", "-q", "--depth=1", pathToFileURL(user.cwd).href, "../copy");
    const cwd = join(other.base, "copy");
    expect(verify(other, path, [], { cwd }).verdict).toBe("HANDOFF NEEDS COMPATIBLE WORKSPACE");
    expect(verify(other, path, ["--here"], { cwd })).toMatchObject(verified);
    expect(verify(other, path, ["--here"]).verdict).toBe("HANDOFF NEEDS COMPATIBLE WORKSPACE");
  });

  test("works in a repository with no commits", () => {
    const user = scratch({ git: false });
    user.git("init", "-q", "-b", "main");
    user.write("a.js", "");
    const { id } = create(user);
    expect(verify(user, id)).toMatchObject(verified);
    user.git("add", ".");
    user.git("commit", "-qm", "First");
    expect(verify(user, id)).toMatchObject(regression(expect.stringContaining("Commit: was none")));
  });

  test.each([
    ["outside a repository", { git: false }, {}],
    ["with no git installed", {}, { PATH: "" }],
  ])("fingerprints the files %s", (_, options, env) => {
    const user = scratch(options);
    user.write("notes.txt", "one");
    const { id } = create(user, draft(), [], { env });
    expect(id).toBe("general/coupon-codes");
    expect(verify(user, id, [], { env })).toMatchObject(verified);
    user.write("notes.txt", "two");
    expect(verify(user, id, [], { env })).toMatchObject(regression("File: notes.txt was edited"));
  });

  test("a handoff written into the tree is not its own drift", () => {
    const user = scratch();
    create(user, draft(), ["--out", "HANDOFF.md"]);
    expect(verify(user, "HANDOFF.md")).toMatchObject(verified);
  });

  test.each([1, 40])("nor is one that the shell wrote there, beside %i changed files", (count) => {
    const user = scratch();
    for (let index = 0; index < count; index++) user.write(`src/${index}.js`, "one");
    user.write("HANDOFF.md", "");
    user.write("HANDOFF.md", create(user, draft(), ["--out", "-"]).text);
    expect(verify(user, "HANDOFF.md")).toMatchObject(verified);
    user.write("src/0.js", "two");
    expect(verify(user, "HANDOFF.md")).toMatchObject(regression(expect.stringContaining("src/0.js")));
  });

  test("a commit of handoffs alone is no drift, and any other commit is", () => {
    const user = scratch();
    user.baton(["config", "set", "teamCopy", "true"]);
    const { id } = create(user);
    create(user, draft(), ["--out", "HANDOFF.md"]);
    user.git("commit", "-q", "--allow-empty", "-m", "Nothing");
    expect(verify(user, "HANDOFF.md")).toMatchObject(regression(expect.stringContaining("Commit: was")));
    user.git("add", ".");
    user.git("commit", "-qm", "Hand off");
    expect(verify(user, "HANDOFF.md")).toMatchObject({
      ...verified,
      notes: [expect.stringContaining("differs only in handoffs")],
    });
    expect(verify(user, id).differences).toContain("File: HANDOFF.md was changed by a commit");
  });

  test.each([
    ["git is not installed", { PATH: "" }],
    ["dubious ownership", { GIT_TEST_ASSUME_DIFFERENT_OWNER: "1" }],
  ])("a repository that git cannot read is not taken for another: %s", (cause, env) => {
    const user = scratch();
    const { id } = create(user);
    expect(verify(user, id, [], { env })).toMatchObject({
      verdict: "HANDOFF UNVERIFIED",
      notes: [expect.stringContaining(cause)],
    });
    expect(create(user, draft(), [], { env }).warnings).toEqual([expect.stringContaining(cause)]);
    expect(create(scratch({ git: false }), draft(), [], { env }).warnings).toEqual([]);
  });

  test("a secret in a branch's name is no drift", () => {
    const user = scratch();
    user.git("switch", "-qc", `revoke-${fakeToken}`);
    expect(verify(user, create(user).id)).toMatchObject(verified);
  });

  test("says so when too little was recorded", () => {
    const user = scratch();
    expect(verify(user, "-", [], { input: draft() })).toMatchObject({
      status: 1,
      verdict: "HANDOFF UNVERIFIED",
    });
  });

  test("a recorded commit or branch cannot become a git option or a verdict", () => {
    const user = scratch();
    const { path } = create(user);
    const hostile = user
      .read(path)
      .replace(/^head: .*/m, 'head: "--output=planted"')
      .replace(/^branch: .*/m, 'branch: "--orphan\\nHANDOFF VERIFIED"');
    const run = user.baton(["verify", "-"], { input: hostile });
    expect(run.status).toBe(1);
    expect(run.stdout).not.toMatch(/^HANDOFF VERIFIED/m);
    expect(user.git("status", "--porcelain")).toBe("");
  });

  test("records the remote without its credentials", () => {
    const user = scratch();
    user.git("remote", "add", "origin", "https://dev:hunter2hunter2@git.example.com/team/shop.git");
    expect(user.read(create(user).path)).toContain('repository: "git.example.com/team/shop"');
  });
});
