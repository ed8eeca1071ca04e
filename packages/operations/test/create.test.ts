import { join } from "node:path";
import { scratch } from "@baton-handoff/test-support";
import { libraryFor } from "@baton-handoff/test-support/library";
import { startTranscript } from "@baton-handoff/test-support/transcripts";
import { describe, expect, test } from "vitest";
import { draft, fakeToken } from "./coupon-draft.js";

const create = (user, text, options = {}, env = {}) =>
  libraryFor(user, { env }).create({ draft: { text }, ...options });

describe("create", () => {
  test("adds the session's facts and the flags to the draft, and doubts its claims", async () => {
    const user = scratch();
    user.write("src/cart.js", "");
    const session = startTranscript("claude", { home: user.home, cwd: user.cwd })
      .user("Keep prices in cents")
      .edit("src/cart.js")
      .run("npm test", "not ok 2 - codes ignore case", 1);
    session.save();
    const text = draft(
      "Coupons",
      `\n## Done\nAll tests pass. The key is ${fakeToken}. See ${join(user.cwd, "README.md")}.`,
    );
    const options = {
      status: "blocked",
      files: ["a.js", "b.js"],
      tasks: ["Add expiry", "Write docs"],
      focus: "expiry",
    };
    const saved = await create(user, text, options, { CLAUDE_CODE_SESSION_ID: session.id });
    const stored = user.read(saved.path);
    for (const fact of [
      "Keep prices in cents",
      "src/cart.js",
      "codes ignore case",
      "- b.js",
      "- Write docs",
      "See README.md",
    ]) {
      expect(stored).toContain(fact);
    }
    expect(stored).not.toContain(fakeToken);
    expect(saved.resume).toBe(`/baton:handoff resume ${saved.id}`);
    expect(saved.warnings.join()).toMatch(/tests pass/i);
    expect((await libraryFor(user).show(saved.id)).handoff).toMatchObject({
      status: "blocked",
      focus: "expiry",
    });
  });

  test("--session takes that session's facts, and --files joins its list of files", async () => {
    const user = scratch();
    for (const path of ["src/cart.js", "src/made.js"]) user.write(path, "");
    const session = startTranscript("claude", user).user("Keep prices in cents").edit("src/cart.js");
    session.save();
    const options = { session: session.id.slice(0, 8), files: ["src/made.js", "src/cart.js"] };
    const stored = user.read((await create(user, draft(), options)).path);
    expect(stored).toContain("Keep prices in cents");
    expect(stored.split("## Files changed").slice(1)).toEqual([
      expect.stringContaining("New, uncommitted: `src/made.js`, `src/cart.js`"),
    ]);
  });

  test("records the calling session before its transcript is written", async () => {
    const user = scratch();
    const { id } = await create(user, draft(), {}, { CLAUDE_CODE_SESSION_ID: "just-begun" });
    const { source } = (await libraryFor(user).show(id)).handoff;
    expect(source).toEqual({ host: "claude", sessionId: "just-begun", kind: "draft" });
  });

  test("when two hosts claim the call, the resume line is that of the session which is used", async () => {
    const user = scratch();
    const codex = startTranscript("codex", user).user("Add gift cards");
    codex.save();
    const env = { CLAUDE_CODE_SESSION_ID: "started-codex", CODEX_THREAD_ID: codex.id };
    const baton = libraryFor(user, { env });
    for (const { id, resume } of [await create(user, draft(), {}, env), await baton.capture()]) {
      expect((await baton.show(id)).handoff.source).toMatchObject({ host: "codex", sessionId: codex.id });
      expect(resume).toMatch(/^\$baton/);
    }
  });

  test("keeps the draft when its session cannot be found", async () => {
    expect((await create(scratch(), draft(), { session: "c1a0ffff" })).warnings.join()).toContain(
      "facts were not added",
    );
  });

  test("keeps a draft that is over the budget whole, and says so", async () => {
    const user = scratch();
    const { path, warnings } = await create(user, draft("Long", "- a step that is done\n".repeat(400)));
    expect(warnings.join()).toContain("over the budget of 8000");
    expect(user.read(path).match(/a step that is done/g)).toHaveLength(400);
  });

  test("does not repeat an opening line that became the title as the summary", async () => {
    const user = scratch();
    const { path } = await create(
      user,
      "Handoff: billing export\n\nThe export times out.\n\n## Next action\n",
    );
    expect(user.read(path)).toContain('summary: "The export times out."');
  });

  test("takes a title from the goal when the draft's says nothing", async () => {
    expect((await create(scratch(), "# Session Handoff\n\n**Task:** Add coupon expiry\n")).id).toMatch(
      /\/add-coupon-expiry$/,
    );
  });
});
