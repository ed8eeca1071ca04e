import { createHash } from "node:crypto";
import { chmodSync, cpSync, existsSync, readdirSync, renameSync, rmSync, utimesSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { type Scratch, scratch } from "@baton-handoff/test-support";
import { libraryFor } from "@baton-handoff/test-support/library";
import { startTranscript } from "@baton-handoff/test-support/transcripts";
import { describe, expect, test } from "vitest";
import { create, draft } from "./coupon-draft.js";
import { twoMachines } from "./two-machines.js";

const asAgent = { CLAUDE_CODE_SESSION_ID: "just-begun" };

/** The environment of a sandbox, in which the store can be neither written nor read. */
const sandboxed = (user: Scratch) => ({ BATON_HOME: join(user.write("../blocker", ""), "baton") });

describe("a handoff that was saved in a sandbox", () => {
  test("stays deleted, and brings its patch", async () => {
    const user = scratch();
    user.write("a.js", "new\n");
    const { id } = await create(user, { env: sandboxed(user), allFiles: true });
    const baton = libraryFor(user);
    const [{ path }] = (await baton.list()).hits;
    expect(readdirSync(dirname(path))).toEqual([expect.stringMatching(/\.patch$/), "coupon-codes.md"]);
    rmSync(path);
    expect((await baton.list()).hits).toEqual([]);
    await expect(baton.show(id)).rejects.toMatchObject({ code: "not-found" });
  });

  test("takes the next number where other content has its id", async () => {
    const user = scratch();
    const { id } = await create(user);
    await create(user, { env: sandboxed(user), text: draft("Coupon codes", "From the sandbox.") });
    expect((await libraryFor(user).show(`${id}-2`)).text).toContain("From the sandbox.");
    expect((await libraryFor(user).list()).hits).toHaveLength(2);
  });

  test("gives an agent no warning to relay", async () => {
    const user = scratch();
    expect((await create(user, { env: { ...sandboxed(user), ...asAgent } })).warnings.join()).not.toContain(
      "temporary",
    );
  });
});

describe("replace", () => {
  test("puts a session's correction in the place of its draft, and of the team copy", async () => {
    const user = scratch();
    await libraryFor(user).changeConfig("teamCopy", ["true"]);
    const faulty = await create(user, { env: asAgent });
    const text = draft("Gift cards", "Corrected.");
    const corrected = await create(user, { env: asAgent, text, replace: faulty.id });
    expect(corrected).toMatchObject({ id: faulty.id, teamCopy: faulty.teamCopy });
    for (const path of [corrected.path, corrected.teamCopy]) {
      expect(user.read(path)).toContain("Corrected.");
      expect(readdirSync(dirname(path))).toHaveLength(1);
    }
    for (const env of [{}, { CLAUDE_CODE_SESSION_ID: "another" }]) {
      await expect(create(user, { env, replace: faulty.id })).rejects.toMatchObject({ code: "usage" });
    }
  });

  test("works in a sandbox, after the draft was copied to the store", async () => {
    const user = scratch();
    const env = { ...sandboxed(user), ...asAgent };
    const { id } = await create(user, { env });
    await libraryFor(user).list();
    await create(user, { env, text: draft("Coupon codes", "Corrected."), replace: id });
    expect((await libraryFor(user).show(id)).text).toContain("Corrected.");
    expect((await libraryFor(user).list()).hits).toHaveLength(1);
  });
});

test("a team copy is resumed by its id in another clone, and names nothing in its writer's home", async () => {
  const { sender, receiver } = twoMachines();
  await libraryFor(sender).changeConfig("teamCopy", ["true"]);
  sender.write(".baton/handoffs/add-gift-cards.md", "# A teammate's handoff\n");
  sender.write("src/cards.js", "new\n");
  const session = startTranscript("claude", sender)
    .user("Add gift cards.")
    .run(`cc -I${sender.home}/include ${sender.cwd}/src/cards.js ${sender.home}/private/notes.c`, "failed", 1)
    .edit("src/cards.js")
    .save();
  const { id, teamCopy } = await libraryFor(sender).capture({ session, patch: true });
  expect(basename(teamCopy, ".md")).toBe(basename(id));
  for (const local of [sender.base, "private"]) expect(sender.read(teamCopy)).not.toContain(local);
  cpSync(join(sender.cwd, ".baton"), join(receiver.cwd, ".baton"), { recursive: true });
  const briefing = await libraryFor(receiver).resume(id, { applyPatch: true });
  expect(briefing).toMatchObject({
    verdict: "HANDOFF VERIFIED",
    text: expect.stringContaining("Add gift cards."),
  });
});

test("a damaged safety capture is a warning", async () => {
  const user = scratch();
  const session = startTranscript("claude", user).user("Add gift cards.").usageLimit();
  const { path } = await create(user);
  const hash = createHash("sha256").update(session.id).digest("hex").slice(0, 8);
  user.write(join(dirname(path), `add-gift-cards-auto-${hash}.md`), "\0".repeat(100));
  const { warnings } = await libraryFor(user).pass({ host: "codex", source: session.save(), print: true });
  expect(warnings.join()).toContain("safety capture is damaged");
});

describe("prune", () => {
  test("deletes a patch with its last handoff, and what a killed write left", async () => {
    const user = scratch();
    user.write("a.js", "new\n");
    const [first, second] = [await create(user, { allFiles: true }), await create(user, { allFiles: true })];
    const folder = dirname(first.path);
    const left = [
      ".baton-5ede7b6d.tmp.399254",
      "changes-98a70005.patch.2523980439",
      "changes-98a70005.patch",
    ];
    for (const path of [first.path, ...left.map((name) => user.write(join(folder, name), ""))])
      utimesSync(path, 1e9, 1e9);
    const underWay = basename(user.write(join(folder, ".baton-0a1b.tmp"), ""));
    await libraryFor(user).prune();
    expect(readdirSync(folder)).toEqual([underWay, expect.stringMatching(/\.patch$/), basename(second.path)]);
    await libraryFor(user).prune({ olderThanDays: 0 });
    expect(readdirSync(folder)).toEqual([underWay]);
  });
});

describe.runIf(process.platform !== "win32")("the handoff is saved, with the cause, when git", () => {
  function withFilter(command: string) {
    const user = scratch();
    user.write(".gitattributes", "*.md filter=broken\n");
    user.git("config", "filter.broken.clean", command);
    user.git("config", "filter.broken.required", "true");
    utimesSync(join(user.cwd, "README.md"), 1e9, 1e9);
    return user;
  }

  test.each([
    ["fails", "no-such-filter", "no-such-filter", {}],
    ["hangs", "sleep 60", "did not finish in 2 seconds", { BATON_GIT_TIMEOUT: "2" }],
  ])("%s", async (_, command, cause, env) => {
    const user = withFilter(command);
    const { id, path, warnings } = await create(user, { env, allFiles: true });
    expect(warnings).toContainEqual(expect.stringMatching(`could not be read.*${cause}`));
    expect(user.read(path)).toContain('branch: "main"');
    expect(await libraryFor(user, { env }).verify(id)).toMatchObject({
      verdict: "HANDOFF UNVERIFIED",
      notes: [expect.stringContaining(cause)],
    });
  });

  test("cannot make the patch", async () => {
    const user = scratch();
    user.write("a.js", "new\n");
    const { path, warnings } = await create(user, {
      allFiles: true,
      env: { TMPDIR: join(user.base, "gone") },
    });
    expect([existsSync(path), warnings]).toEqual([
      true,
      [expect.stringMatching(/No patch was saved: Cannot write .*gone/)],
    ]);
  });
});

test.runIf(process.platform !== "win32")("a repository whose path holds a newline or a colon", async () => {
  const user = scratch();
  chmodSync(join(user.cwd, "README.md"), 0o755);
  const cwd = join(user.base, "new\nline:shop");
  renameSync(user.cwd, cwd);
  const { id, patch } = await create(user, { cwd, allFiles: true });
  expect([patch.files, (await libraryFor(user, { cwd }).verify(id)).verdict]).toEqual([
    ["README.md"],
    "HANDOFF VERIFIED",
  ]);
});
