import { rmSync } from "node:fs";
import { scratch } from "@baton-handoff/test-support";
import { libraryFor } from "@baton-handoff/test-support/library";
import { describe, expect, test } from "vitest";
import { adapters } from "../../../apps/cli/src/adapters.js";
import { draft, installHosts, session } from "./support/work.js";

const print = (user, options = {}) => libraryFor(user).pass({ host: "codex", print: true, ...options });
const create = (user, text = draft()) => libraryFor(user).create({ draft: { text } });

describe("drift", () => {
  test("another branch stops a session until it is accepted, and the successor is told", async () => {
    const user = scratch();
    session(user, "Fix the cart", 5).save();
    user.git("switch", "-qc", "sale");
    const stopped = await print(user);
    expect(stopped).toMatchObject({ stopped: true, delivered: false, id: null });
    expect(stopped.text).toBeUndefined();
    expect((await print(user, { acceptDrift: true })).text).toContain("Branch: was main, now sale");
  });

  test("a commit since a session is reported, and the pass goes on", async () => {
    const user = scratch();
    session(user, "Fix the cart", 5, { commit: user.git("rev-parse", "HEAD") }, "codex").save();
    user.write("late.js", "");
    user.git("add", ".");
    user.git("commit", "-qm", "Later");
    expect(await print(user, { host: "claude" })).toMatchObject({
      stopped: false,
      text: expect.stringContaining("late.js was changed by a commit"),
    });
  });

  test.each(["git switch -c sale", "git add . && git checkout -q -b sale", "git checkout -b sale main"])(
    "the agent's own `%s` is none, where its host records only the first branch",
    async (command) => {
      const user = scratch();
      session(user, "Fix the cart", 5, { commit: user.git("rev-parse", "HEAD") }, "codex")
        .run(command)
        .run("git checkout README")
        .run("git switch other", "fatal", 128)
        .save();
      expect((await print(user)).differences).toEqual(["Branch: was sale, now main"]);
      user.git("switch", "-qc", "sale");
      expect(await print(user)).toMatchObject({ stopped: false, verdict: "HANDOFF VERIFIED" });
    },
  );

  test("nor is the branch of work that came back to such a session", async () => {
    const user = scratch();
    const first = session(user, "Fix the cart", 5, { commit: user.git("rev-parse", "HEAD") }, "codex");
    user.git("switch", "-qc", "sale");
    user.git("commit", "--allow-empty", "-qm", "Later", "--date", "2020-01-01");
    first.save();
    expect((await print(user)).stopped).toBe(true);
    const { id } = await create(user);
    first
      .user((await print(user, { source: id })).text)
      .say("Going on.")
      .save();
    expect(await print(user)).toMatchObject({ stopped: false, verdict: "HANDOFF VERIFIED" });
  });

  test("a session of another directory that exists stops it", async () => {
    const [user, other] = [scratch(), scratch()];
    expect(await print(user, { source: session(other, "Fix the cart", 5).save() })).toMatchObject({
      delivered: false,
      stopped: true,
      verdict: "HANDOFF NEEDS COMPATIBLE WORKSPACE",
    });
  });

  test("any drift from a stored handoff stops it", async () => {
    const user = scratch();
    const { id: source } = await create(user);
    expect((await print(user, { source })).stopped).toBe(false);
    user.write("README.md", "changed");
    expect(await print(user, { source })).toMatchObject({
      stopped: true,
      differences: [expect.stringContaining("README.md was edited")],
    });
  });
});

test("a waiting patch is mentioned, applied when asked, kept by a copy, and refused for a session", async () => {
  const user = scratch();
  const file = user.write("cart.js", "new\n");
  const { id: source } = await libraryFor(user).create({
    draft: { text: draft() },
    patch: true,
    files: ["cart.js"],
  });
  const copy = await print(user, { source, focus: "expiry" });
  rmSync(file);
  expect(await print(user, { source: copy.id })).toMatchObject({
    stopped: true,
    warnings: [expect.stringContaining("--apply-patch")],
  });
  expect(await print(user, { source: copy.id, applyPatch: true })).toMatchObject({
    verdict: "HANDOFF VERIFIED",
    patch: "applied",
    patchedFiles: ["cart.js"],
  });
  session(user, "Fix the cart", 5).save();
  await expect(print(user, { applyPatch: true })).rejects.toMatchObject({ code: "usage" });
});

describe("delivery", () => {
  test("a long handoff is cut to the budget, and says where the whole is", async () => {
    const user = scratch();
    const notes = Array.from({ length: 6000 }, (_, index) => `- Observation number ${index} about carts.`);
    const { id, path } = await create(user, draft("Long", `\n## Notes\n${notes.join("\n")}`));
    const { text } = await print(user, { source: id });
    expect(text.length).toBeLessThanOrEqual(8000);
    for (const kept of ["upper-case the code", "Do not change the price table", path])
      expect(text).toContain(kept);
  });

  test("a host that has only a name gets the text to paste, and nothing counts as passed on", async () => {
    const user = scratch();
    const source = session(user, "Fix the cart", 5).save();
    const baton = libraryFor(user, { adapters: [...adapters, { name: "plain" }] });
    expect(await baton.pass({ host: "plain", source, terminal: true })).toMatchObject({
      delivered: false,
      text: expect.stringContaining("Fix the cart"),
      warnings: ["Baton cannot start plain. Paste this text into it."],
    });
    expect((await baton.sessions())[0].passed).toBeUndefined();
  });

  test("a flag of another host is a warning", async () => {
    const user = scratch();
    session(user, "Fix the cart", 5).save();
    const { warnings } = await print(user, { hostOptions: { unit: "M001", kind: undefined } });
    expect(warnings).toEqual(["--unit has no effect on Codex: it is for gsd."]);
  });

  test("a released flag that has no effect is a warning", async () => {
    const user = scratch();
    session(user, "Fix the cart", 5).save();
    const { warnings } = await print(user, { headless: true, args: ["-m"], yes: true, here: true });
    expect(warnings).toEqual(
      ["--headless", "arguments after --", "--yes", "--here"].map((flag) => expect.stringContaining(flag)),
    );
  });

  test("print needs no host, and nothing else goes without one", async () => {
    const user = scratch();
    session(user, "Fix the cart", 5, {}, "codex").save();
    expect(await print(user, { host: undefined })).toMatchObject({
      host: "",
      text: expect.stringContaining("Fix the cart"),
    });
    await expect(libraryFor(user).pass({})).rejects.toMatchObject({ code: "usage" });
  });

  test("--back says so when the work came from nowhere", async () => {
    const user = scratch();
    session(user, "Fix the cart", 5).save();
    await expect(print(user, { back: true })).rejects.toMatchObject({
      code: "nothing-found",
      message: expect.stringContaining("nothing to go back to"),
    });
  });
});

describe.runIf(process.platform !== "win32")("a session counts as passed on", () => {
  function ready() {
    const user = scratch();
    installHosts(user, ["claude"]);
    session(user, "Fix the cart", 5, {}, "codex").save();
    const baton = libraryFor(user);
    return { user, baton, passedTo: async () => (await baton.sessions())[0].passed?.to };
  }

  test("at once, when the caller is to run the launch", async () => {
    const { user, baton, passedTo } = ready();
    const { launch } = await baton.pass({ host: "claude", headless: true });
    expect(launch).toMatchObject({ command: expect.stringMatching(/claude$/), cwd: user.cwd });
    expect(await passedTo()).toBe("Claude Code");
  });

  test("only once `start` has resolved", async () => {
    const { baton, passedTo } = ready();
    const options = { host: "claude", headless: true };
    await expect(baton.pass({ ...options, start: () => Promise.reject(new Error("no")) })).rejects.toThrow(
      "no",
    );
    expect(await passedTo()).toBeUndefined();
    await baton.pass({ ...options, start: async () => undefined });
    expect(await passedTo()).toBe("Claude Code");
  });
});

describe("bad transcripts", () => {
  test.each([
    ["empty", "", "empty", /empty/],
    ["binary", Buffer.from([0x89, 0x50, 0, 1, 0xff, 0xfe]), "not-a-transcript", /binary/],
    ["foreign", '{"event":"click"}\n', "not-a-transcript", /not a/],
  ])("a %s file is refused with the cause, and nothing is saved", async (_, content, code, cause) => {
    const user = scratch();
    const file = user.write("../session.jsonl", content);
    const baton = libraryFor(user);
    const refusal = { code, message: expect.stringMatching(cause) };
    await expect(baton.capture({ session: file })).rejects.toMatchObject(refusal);
    await expect(baton.pass({ host: "codex", source: file })).rejects.toMatchObject(refusal);
    expect((await baton.list()).hits).toEqual([]);
  });
});
