import { createHash, randomBytes } from "node:crypto";
import {
  appendFileSync,
  chmodSync,
  existsSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { type Scratch, scratch } from "@baton-handoff/test-support";
import { libraryFor } from "@baton-handoff/test-support/library";
import { startTranscript } from "@baton-handoff/test-support/transcripts";
import { describe, expect, test } from "vitest";
import { create, fakeToken } from "./coupon-draft.js";
import { filesUnder, twoMachines } from "./two-machines.js";

const posix = process.platform !== "win32";
const apply = (user: Scratch, path: string) => libraryFor(user).resume(path, { applyPatch: true });
const reasons = ({ patch }) => Object.fromEntries(patch.leftOut.map(({ path, reason }) => [path, reason]));
const numbers = (count: number) => Array.from({ length: count }, (_, index) => `${index}\n`).join("");

describe("what a patch holds", () => {
  test("the files of every hop, also those that a handoff had no room to list, and no others", async () => {
    const user = scratch();
    const baton = libraryFor(user);
    const early = Array.from(
      { length: 120 },
      (_, index) => `src/gift-cards/a-module-with-a-long-name-${index}.js`,
    );
    for (const path of [...early, "src/redeem.js", "mine.txt", "extra.txt"]) user.write(path, "new\n");
    const first = startTranscript("claude", user).user("Add gift cards.");
    for (const path of early) first.edit(path);
    const { text } = await baton.pass({
      host: "codex",
      source: first.usageLimit().save(),
      print: true,
      budget: 3000,
    });
    const session = startTranscript("codex", user).user(text).edit("src/redeem.js").say("Half done.").save();

    const saved = await baton.capture({ session, files: ["extra.txt"] });
    expect(saved.patch.files.toSorted()).toEqual([...early, "src/redeem.js", "extra.txt"].sort());
    expect(saved.warnings.join("\n")).toMatch(/Left out of the patch: mine\.txt .*--all-files/);
    expect((await baton.capture({ session, allFiles: true })).patch).toMatchObject({
      files: { length: 123 },
      leftOut: [],
    });
  });

  test("no file with a secret in its old or new contents, however git sees it, but an image", async () => {
    const user = scratch();
    user.write(".gitattributes", "*.json -diff\n");
    user.write("was.txt", `${fakeToken}\n`);
    user.write("gone.txt", `${fakeToken}\n`);
    user.git("add", ".");
    user.git("commit", "-qm", "Add");
    user.write("was.txt", "revoked\n");
    rmSync(join(user.cwd, "gone.txt"));
    user.write("c.json", `{"token":"${fakeToken}"}`);
    user.write("env.ps1", Buffer.from(`\uFEFF$env:GITHUB_TOKEN="${fakeToken}"`, "utf16le"));
    user.write("dev.db", `SQLite format 3\0token ${fakeToken}\n`);
    user.write("photo.png", randomBytes(300_000));
    const saved = await create(user, { allFiles: true });
    expect(saved.patch.files).toEqual(["photo.png"]);
    const secret = expect.stringContaining("holds a secret");
    expect(reasons(saved)).toEqual({
      "was.txt": secret,
      "gone.txt": secret,
      "c.json": secret,
      "env.ps1": secret,
      "dev.db": secret,
    });
  });

  test.runIf(process.platform === "linux")("what cannot travel is named, and the rest travels", async () => {
    const [user, library] = [scratch(), scratch({ name: "library" })];
    user.git("-c", "protocol.file.allow=always", "submodule", "-q", "add", library.cwd, "sub");
    user.write(".gitattributes", "*.psd filter=lfs\n");
    user.write(".gitignore", "local.txt\n");
    user.git("add", ".");
    user.git("commit", "-qm", "Add");
    user.git("update-index", "--assume-unchanged", "README.md");
    user.git("init", "-q", "nested");
    for (const path of ["sub/README.md", "art.psd", "README.md", "local.txt", "nested/a.js", "a.js"])
      user.write(path, "work\n");
    user.write("video.bin", Buffer.alloc(17 * 2 ** 20));
    writeFileSync(Buffer.from(join(user.cwd, "caf\xe9.txt"), "latin1"), "work\n");
    const saved = await create(user, { patch: true, files: [".", "local.txt"] });
    expect(saved.patch.files).toEqual(["a.js"]);
    expect(reasons(saved)).toEqual({
      sub: expect.stringContaining("submodule"),
      "art.psd": "LFS content",
      "README.md": expect.stringContaining("assume-unchanged"),
      "local.txt": "ignored by git",
      "nested/": expect.stringContaining("another repository"),
      "video.bin": expect.stringContaining("16 MiB"),
      "caf\uFFFD.txt": expect.stringContaining("not UTF-8"),
    });
  });

  test.runIf(posix)("a binary file in a folder whose name ends in a space", async () => {
    const { sender, receiver } = twoMachines();
    sender.write("old drafts /logo.png", Buffer.from([0, 255]));
    sender.write("old drafts /notes.txt", "text\n");
    await apply(receiver, (await create(sender, { allFiles: true })).path);
    expect(filesUnder(receiver.cwd)).toEqual(filesUnder(sender.cwd));
  });

  test.runIf(posix)("a file named through a link to the project", async () => {
    const user = scratch();
    const cwd = join(user.base, "link");
    symlinkSync(user.cwd, cwd);
    user.write("src/a.js", "new\n");
    rmSync(join(user.cwd, "README.md"));
    const saved = await create(user, { cwd, patch: true, files: [join(cwd, "src"), join(cwd, "README.md")] });
    expect(saved.patch).toEqual({ files: ["README.md", "src/a.js"], leftOut: [] });
    expect((await libraryFor(user, { cwd }).verify(saved.id)).verdict).toBe("HANDOFF VERIFIED");
  });

  test.runIf(posix)(
    "2,000 files, in as many git calls as two, and they verify whether staged or not",
    async () => {
      const { sender, receiver } = twoMachines();
      const countCalls = async () => {
        const GIT_TRACE = sender.write("../trace", "");
        const saved = await create(sender, { allFiles: true, env: { GIT_TRACE } });
        return { saved, calls: sender.read(GIT_TRACE).match(/built-in: git/g).length };
      };
      for (const index of [0, 1]) sender.write(`generated/${index}.js`, `${index}\n`);
      const few = await countCalls();
      for (let index = 2; index < 2000; index++) sender.write(`generated/${index}.js`, `${index % 10}\n`);
      const { saved, calls } = await countCalls();
      expect([saved.patch.files.length, calls]).toEqual([2000, few.calls]);
      expect((await apply(receiver, saved.path)).verdict).toBe("HANDOFF VERIFIED");
      receiver.git("add", ".");
      expect((await libraryFor(receiver).verify(saved.path, { here: true })).verdict).toBe(
        "HANDOFF VERIFIED",
      );
    },
  );
});

describe.runIf(posix)("applying a patch", () => {
  test("a failure part of the way puts everything back", async () => {
    const { sender, receiver } = twoMachines((user) => {
      for (const path of ["a.txt", "old.txt"]) user.write(path, numbers(40));
    });
    appendFileSync(join(sender.cwd, "a.txt"), "more\n");
    rmSync(join(sender.cwd, "old.txt"));
    for (const path of ["b/new.md", "docs/new.md"]) sender.write(path, "new\n");
    const { path } = await create(sender, { allFiles: true });
    receiver.write("docs", "my notes\n");
    receiver.write("a.txt", `my own edit\n${numbers(40)}`);
    chmodSync(join(receiver.cwd, "a.txt"), 0o600);
    const before = filesUnder(receiver.cwd);
    await expect(apply(receiver, path)).rejects.toThrow(/docs is in its way, so nothing was changed/);
    expect(filesUnder(receiver.cwd)).toEqual(before);
    expect(existsSync(join(receiver.cwd, "b"))).toBe(false);

    rmSync(join(receiver.cwd, "docs"));
    expect((await apply(receiver, path)).text).toContain("4 files: a.txt, b/new.md, docs/new.md, old.txt");
    expect(receiver.read("a.txt")).toBe(`my own edit\n${numbers(40)}more\n`);
    expect(statSync(join(receiver.cwd, "a.txt")).mode & 0o777).toBe(0o600);
    expect((await apply(receiver, path)).patch).toBe("already-applied");
  });

  test("it is in place only when the contents and modes are, whatever the receiver's settings", async () => {
    const body = (extra: string) =>
      `  try {\n    open();\n    work();\n${extra}  } finally {\n    close();\n  }\n}\n`;
    const code = (extra: string) =>
      `h\nfunction a() {\n${body("    check();\n")}function b() {\n${body(extra)}`;
    const { sender, receiver } = twoMachines((user) => user.write("d.js", code("")));
    sender.write("d.js", code("    check();\n"));
    chmodSync(join(sender.cwd, "README.md"), 0o755);
    const { path } = await create(sender, { allFiles: true });
    receiver.git("config", "core.fileMode", "false");
    expect(await apply(receiver, path)).toMatchObject({ patch: "applied", verdict: "HANDOFF VERIFIED" });
    expect(filesUnder(receiver.cwd)).toEqual(filesUnder(sender.cwd));
    expect((await apply(receiver, path)).patch).toBe("already-applied");
  });

  test("a checkout with CRLF gets CRLF, and verifies", async () => {
    const { sender, receiver } = twoMachines();
    sender.write("README.md", "# shop\nmore\n");
    const { path } = await create(sender, { allFiles: true });
    receiver.git("config", "core.autocrlf", "true");
    receiver.write("README.md", "# shop\r\n");
    expect((await apply(receiver, path)).verdict).toBe("HANDOFF VERIFIED");
    expect(receiver.read("README.md")).toBe("# shop\r\nmore\r\n");
  });

  test("only the recorded patch is applied, from beside its handoff", async () => {
    const { sender, receiver } = twoMachines();
    sender.write("a.js", "new\n");
    const { path } = await create(sender, { allFiles: true, out: "../out/" });
    const name = /changes-\w+\.patch/.exec(sender.read(path))[0];
    const patch = join(dirname(path), name);
    const elsewhere = sender.write(`../${name}`, readFileSync(patch));
    sender.write(patch, sender.read(patch).replaceAll("a.js", "b.js"));
    await expect(apply(receiver, path)).rejects.toThrow("not the patch that the handoff recorded");
    sender.write(path, sender.read(path).replace(name, elsewhere));
    await expect(apply(receiver, path)).rejects.toThrow("Baton did not make");
    expect(receiver.git("status", "--porcelain")).toBe("");
  });

  test("one of the first release's applies, though it holds a submodule's edit and short ids", async () => {
    const { sender, receiver } = twoMachines();
    sender.write("README.md", "edited\n");
    const commit = "a".repeat(40);
    const submodule = `diff --git a/sub b/sub\n--- a/sub\n+++ b/sub\n@@ -1 +1 @@\n-Subproject commit ${commit}\n+Subproject commit ${commit}-dirty\n`;
    const patch = `${sender.git("diff", "HEAD")}\n${submodule}`;
    const name = `changes-${createHash("sha256").update(patch).digest("hex").slice(0, 8)}.patch`;
    const { path } = await create(sender, { out: "../out/" });
    sender.write(path, sender.read(path).replace("\n---\n", `\npatch: "${name}"\n---\n`));
    sender.write(join(dirname(path), name), patch);
    expect(await apply(receiver, path)).toMatchObject({ patch: "applied", verdict: "HANDOFF VERIFIED" });
    expect((await apply(receiver, path)).patch).toBe("already-applied");
  });

  test("nothing is written through a linked folder", async () => {
    const { sender, receiver } = twoMachines();
    sender.write("docs/new.md", "new\n");
    const { path } = await create(sender, { allFiles: true });
    symlinkSync(receiver.home, join(receiver.cwd, "docs"));
    await expect(apply(receiver, path)).rejects.toMatchObject({ code: "conflict" });
    expect(existsSync(join(receiver.home, "new.md"))).toBe(false);
  });
});
