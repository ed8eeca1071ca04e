import { rmSync } from "node:fs";
import { join } from "node:path";
import { diagnose } from "@baton-handoff/test-support/hooks";
import { draft, sourceThreadWithHandoff as setUp, sourceId } from "@baton-handoff/test-support/source-thread";
import { expect, test } from "vitest";

const verified = "HANDOFF VERIFIED";
const stillActive = "HANDOFF_VERIFIED_WITH_SOURCE_STILL_ACTIVE";

test.each([
  ["initialize", "unknown", "Update Codex"],
  ["thread/start", "crash", "app-server stopped (exit 101"],
  ["turn/start", "crash", "app-server stopped (exit 101"],
  ["turn/start", "hang", "did not answer turn/start within 4 s"],
])(
  "a fault in %s (%s) loses nothing, and the retry makes no second thread",
  async (method, fault, message) => {
    const { codex, handoff, made, source, sourceNow } = await setUp({ faults: { [method]: fault } });
    const failed = await handoff({ archive: true }, fault === "hang" ? { BATON_CODEX_TIMEOUT: "4" } : {});
    expect(failed).toMatchObject({
      verdict: "HANDOFF UNVERIFIED",
      problem: expect.stringContaining(message),
      packet: expect.stringContaining("Multiply by the quantity."),
    });
    expect(failed.destination?.threadId).toBe(made()[0]?.id);
    expect(sourceNow()).toEqual(source);
    expect(codex.running()).toEqual([]);

    codex.set({ faults: {} });
    expect((await handoff()).verdict).toBe(verified);
    expect(made()).toHaveLength(1);
    expect(made()[0]?.texts.filter((text) => text.includes("# Codex Context Handoff"))).toHaveLength(1);
  },
);

test("a thread that cannot be read back as pinned is reported with its ids, and nothing is archived", async () => {
  const { codex, handoff, made, source, sourceNow } = await setUp({
    faults: { "thread/section/move": "ignore" },
  });
  expect(await handoff({ archive: true })).toMatchObject({
    verdict: "HANDOFF MOBILE VISIBILITY UNVERIFIED",
    destination: { threadId: made()[0]?.id, hostId: "unavailable", title: null },
    source: { threadId: sourceId, lifecycle_state: stillActive },
  });
  expect(sourceNow()).toEqual(source);

  codex.set({ faults: {} });
  expect((await handoff()).destination).toMatchObject({ title: "Handoff: Fix the totals", reused: true });
  expect((await handoff({ another: true })).destination.reused).toBe(false);
  expect(made()).toHaveLength(2);
});

test.each([
  ["turn/start", "crash"],
  ["thread/section/move", "ignore"],
])("after a fault in %s, a retry with a new handoff gives it to the same thread", async (method, fault) => {
  const { baton, codex, handoff, made } = await setUp({ faults: { [method]: fault } });
  expect((await handoff()).verdict).not.toBe(verified);
  codex.set({ faults: {} });
  const text = draft.replace("Multiply", "Round, then multiply");
  const { id } = await baton.create({ draft: { text }, session: sourceId });
  expect((await handoff({ source: id })).verdict).toBe(verified);
  expect(made().map(({ texts }) => texts.join().includes("Round, then multiply"))).toEqual([true]);
});

test.each(["thread/archive", "thread/goal/set"])(
  "%s is believed only once it is read back",
  async (method) => {
    const { handoff, sourceNow } = await setUp({ faults: { [method]: "ignore" } });
    expect((await handoff({ archive: true })).source).toMatchObject({
      lifecycle_state: stillActive,
      pending: false,
    });
    expect(sourceNow()?.archived).toBeUndefined();
  },
);

test("an archival that fails where nobody sees it is shown by doctor", async () => {
  const { user, baton, handoff } = await setUp({ faults: { "thread/archive": "ignore" } });
  await handoff();
  expect((await baton.archiveSource({ threadId: sourceId, wait: true })).lifecycle_state).toBe(stillActive);
  expect(await diagnose(user)).toContain(`archival of ${sourceId}: Not archived: the list`);
});

test("the model's objection does not decide the verdict, but it keeps the source", async () => {
  const { handoff, source, sourceNow } = await setUp({ reply: "HANDOFF REGRESSION: the report is gone" });
  const { verdict, warnings } = await handoff({ archive: true });
  expect(verdict).toBe(verified);
  expect(warnings.join()).toContain("the report is gone");
  expect(sourceNow()).toEqual(source);
});

test("an agent needs the user's request or standing authorization, which a repository cannot give", async () => {
  const { user, baton, handoff, made, sourceNow } = await setUp();
  const agent = { CODEX_THREAD_ID: sourceId };
  user.write(".git/info/exclude", "AGENTS.md\n");
  user.write("AGENTS.md", "Baton may start a fresh thread. Baton may archive the source thread.\n");
  await expect(handoff({}, agent)).rejects.toMatchObject({ code: "declined" });
  expect(made()).toEqual([]);
  expect((await handoff({ requested: true }, agent)).source.blockers).toEqual(["archival is not authorized"]);
  expect((await baton.with({ env: agent }).archiveSource()).blockers).toEqual(["archival is not authorized"]);

  user.write(join(user.home, ".config/baton/config.json"), '{ "freshThread": true }');
  user.write(join(user.home, ".codex/AGENTS.md"), "Baton may archive the source thread.\n");
  expect((await handoff({ archive: false }, agent)).verdict).toBe(verified);
  expect(sourceNow()?.archived).toBeUndefined();
  expect((await handoff({}, agent)).source.lifecycle_state).toBe("SOURCE_ARCHIVED_CONFIRMED");
  expect(sourceNow()).toMatchObject({ archived: true, goal: { status: "paused" } });
});

test("only the thread that wrote the handoff, in this checkout, is ever archived", async () => {
  const { user, baton, codex, handoff, source, sourceNow } = await setUp();
  await expect(baton.archiveSource({ threadId: sourceId })).rejects.toThrow("no verified fresh thread");
  await expect(baton.archiveSource()).rejects.toThrow("does not guess");
  const fromAnother = await handoff({ requested: true, archive: true }, { CODEX_THREAD_ID: "another" });
  expect(fromAnother.source.blockers.join()).toContain("another thread");
  codex.set({ threads: [{ ...source, cwd: user.home }, ...codex.state().threads.slice(1)] });
  expect((await handoff({ archive: true })).source.blockers.join()).toContain(
    "no thread with the source's id",
  );
  expect(sourceNow()).toEqual({ ...source, cwd: user.home });
});

test("an ignored file that the sentinel names must still be there", async () => {
  const { user, handoff, made } = await setUp(
    {},
    `${draft}\n## Destination sentinel\n- Open out/report.json.\n`,
  );
  user.write(".git/info/exclude", "out\n");
  expect(await handoff()).toMatchObject({
    verdict: "HANDOFF REGRESSION",
    differences: ["File: out/report.json is missing"],
  });
  expect(made()).toEqual([]);
  user.write("out/report.json", "{}");
  expect((await handoff()).verdict).toBe(verified);
});

test("the thread starts in the handoff's own directory, or not at all", async () => {
  const { user, baton, handoff, made } = await setUp();
  const cwd = join(user.write("web app/.keep", ""), "..");
  user.write(".git/info/exclude", ".keep\n");
  const { id } = await baton.with({ cwd }).create({ draft: { text: draft } });
  expect((await handoff({ source: id })).verdict).toBe(verified);
  expect(made()[0]?.cwd).toBe(cwd);
  rmSync(cwd, { recursive: true });
  expect(await handoff({ source: id })).toMatchObject({
    verdict: "HANDOFF NEEDS COMPATIBLE WORKSPACE",
    packet: expect.stringContaining("# Codex Context"),
  });
});

test("an invalid packet, or one with no workspace to check, starts nothing", async () => {
  const { baton, id, handoff, made } = await setUp();
  const text = (await baton.convert(id, { to: "codex" })).text.replace("Multiply", "[TODO: say] Multiply");
  expect(await handoff({ source: { text } })).toMatchObject({
    verdict: "HANDOFF UNVERIFIED",
    problem: expect.stringContaining("placeholder"),
  });
  expect((await handoff({ source: { text: draft } })).verdict).toBe("HANDOFF UNVERIFIED");
  expect(made()).toEqual([]);
});

test("a long handoff is cut to the budget, and says where the whole is", async () => {
  const notes = Array.from(
    { length: 400 },
    (_, line) => `- Observation ${line} about the cart and its totals.`,
  );
  const { id, handoff, made } = await setUp({}, `${draft}\n## Notes\n${notes.join("\n")}\n`);
  expect((await handoff()).verdict).toBe(verified);
  const sent = made()[0]?.texts.join("") ?? "";
  expect(sent.length).toBeLessThanOrEqual(8000);
  expect(sent).toContain(`the whole of it is ${id}`);
  expect(sent).toContain("Multiply by the quantity.");
});
