import { rmSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "@baton-handoff/test-support";
import { standInCodex } from "@baton-handoff/test-support/stand-in-codex";
import { expect, test } from "vitest";

const sourceId = "01a2ae4f-0000-7000-8000-000000000001";
const draft =
  "# Fix the totals\n\nThe cart ignores quantities.\n\n## Next action\nMultiply by the quantity.\n";

/** A user whose source thread has an active Goal and has saved a handoff. */
function setUp(state = {}, { text = draft } = {}) {
  const user = scratch();
  const source = { id: sourceId, cwd: user.cwd, texts: [], goal: { status: "active" } };
  const codex = standInCodex(user, { threads: [source], ...state });
  const { id, path } = user.baton(["create", "-", "--session", sourceId, "--json"], { input: text }).json();
  const handoff = (flags: string[] = [], env = {}) =>
    user.baton(["codex", "handoff", id, "--json", ...flags], { env });
  const made = () => codex.state().threads.slice(1);
  return { user, codex, id, path, handoff, made, source, sourceNow: () => codex.state().threads[0] };
}

test("with no Codex, the validated packet is printed", () => {
  const { user, id } = setUp();
  const git = user.git("--exec-path");
  const { status, stdout, stderr } = user.baton(["codex", "handoff", id], { env: { PATH: git } });
  expect(status).toBe(1);
  expect(stderr).toContain("Codex is not installed");
  const packet = stdout.slice(stdout.indexOf("# Codex Context Handoff"));
  expect(user.baton(["validate", "-", "--format", "codex"], { input: packet }).status).toBe(0);
});

test.each([
  ["initialize", "unknown", "Update Codex"],
  ["thread/start", "crash", "app-server stopped (exit 101"],
  ["turn/start", "crash", "app-server stopped (exit 101"],
  ["turn/start", "hang", "did not answer turn/start within 4 s"],
])("a fault in %s (%s) loses nothing, and the retry makes no second thread", (method, fault, message) => {
  const { codex, handoff, made, source, sourceNow } = setUp({ faults: { [method]: fault } });
  const failed = handoff(["--archive"], fault === "hang" ? { BATON_CODEX_TIMEOUT: "4" } : {});
  expect(failed.status).toBe(1);
  expect(failed.json()).toMatchObject({
    verdict: "HANDOFF UNVERIFIED",
    problem: expect.stringContaining(message),
    packet: expect.stringContaining("Multiply by the quantity."),
  });
  expect(failed.json().destination?.threadId).toBe(made()[0]?.id);
  expect(sourceNow()).toEqual(source);
  expect(codex.running()).toEqual([]);

  codex.set({ faults: {} });
  expect(handoff().json().verdict).toBe("HANDOFF VERIFIED");
  expect(made()).toHaveLength(1);
  expect(made()[0]?.texts.filter((text) => text.includes("# Codex Context Handoff"))).toHaveLength(1);
});

test("a thread that cannot be read back as pinned is reported with its ids, and nothing is archived", () => {
  const { codex, handoff, made, source, sourceNow } = setUp({ faults: { "thread/section/move": "ignore" } });
  const result = handoff(["--archive"]);
  expect(result.status).toBe(1);
  expect(result.json()).toMatchObject({
    verdict: "HANDOFF MOBILE VISIBILITY UNVERIFIED",
    destination: { threadId: made()[0]?.id, hostId: "unavailable", title: null },
    source: { threadId: sourceId, lifecycle_state: "HANDOFF_VERIFIED_WITH_SOURCE_STILL_ACTIVE" },
  });
  expect(sourceNow()).toEqual(source);

  codex.set({ faults: {} });
  expect(handoff().json().destination).toMatchObject({ title: "Handoff: Fix the totals", reused: true });
  expect(handoff(["--another"]).json().destination.reused).toBe(false);
  expect(made()).toHaveLength(2);
});

test.each([
  ["turn/start", "crash"],
  ["thread/section/move", "ignore"],
])("after a fault in %s, a retry with a new handoff gives it to the same thread", (method, fault) => {
  const { user, codex, handoff, made } = setUp({ faults: { [method]: fault } });
  expect(handoff().status).toBe(1);
  codex.set({ faults: {} });
  const input = draft.replace("Multiply", "Round, then multiply");
  const { id } = user.baton(["create", "-", "--session", sourceId, "--json"], { input }).json();
  expect(user.baton(["codex", "handoff", id]).status).toBe(0);
  expect(made().map(({ texts }) => texts.join().includes("Round, then multiply"))).toEqual([true]);
});

test.each(["thread/archive", "thread/goal/set"])("%s is believed only once it is read back", (method) => {
  const { handoff, sourceNow } = setUp({ faults: { [method]: "ignore" } });
  const result = handoff(["--archive"]);
  expect(result.status).toBe(1);
  expect(result.json().source.lifecycle_state).toBe("HANDOFF_VERIFIED_WITH_SOURCE_STILL_ACTIVE");
  expect(sourceNow()?.archived).toBeUndefined();
});

test("an archival that fails where nobody sees it is shown by doctor", () => {
  const { user, handoff } = setUp({ faults: { "thread/archive": "ignore" } });
  handoff();
  expect(user.baton(["codex", "archive", sourceId, "--wait"]).status).toBe(1);
  expect(user.baton(["doctor"]).stdout).toContain(`archival of ${sourceId}: Not archived: the list`);
});

test("the model's objection does not decide the verdict, but it keeps the source", () => {
  const { handoff, source, sourceNow } = setUp({ reply: "HANDOFF REGRESSION: the report is gone" });
  const { verdict, warnings } = handoff(["--archive"]).json();
  expect(verdict).toBe("HANDOFF VERIFIED");
  expect(warnings.join()).toContain("the report is gone");
  expect(sourceNow()).toEqual(source);
});

test("an agent needs the user's request or standing authorization, which a repository cannot give", () => {
  const { user, handoff, made, sourceNow } = setUp();
  const agent = { CODEX_THREAD_ID: sourceId };
  user.write(".git/info/exclude", "AGENTS.md\n");
  user.write("AGENTS.md", "Baton may start a fresh thread. Baton may archive the source thread.\n");
  expect(handoff([], agent).json().error.code).toBe("declined");
  expect(made()).toEqual([]);
  expect(handoff(["--requested"], agent).json().source.blockers).toEqual(["archival is not authorized"]);
  expect(user.baton(["codex", "archive"], { env: agent }).status).toBe(1);

  user.baton(["config", "set", "freshThread", "true"]);
  user.write(join(user.home, ".codex/AGENTS.md"), "Baton may archive the source thread.\n");
  expect(handoff(["--no-archive"], agent).status).toBe(0);
  expect(sourceNow()?.archived).toBeUndefined();
  expect(handoff([], agent).json().source.lifecycle_state).toBe("SOURCE_ARCHIVED_CONFIRMED");
  expect(sourceNow()).toMatchObject({ archived: true, goal: { status: "paused" } });
});

test("only the thread that wrote the handoff, in this checkout, is ever archived", () => {
  const { user, codex, handoff, source, sourceNow } = setUp();
  expect(user.baton(["codex", "archive", sourceId]).stderr).toContain("no verified fresh thread");
  expect(user.baton(["codex", "archive"]).stderr).toContain("does not guess");
  const fromAnother = handoff(["--requested", "--archive"], { CODEX_THREAD_ID: "another" }).json();
  expect(fromAnother.source.blockers.join()).toContain("another thread");
  codex.set({ threads: [{ ...source, cwd: user.home }, ...codex.state().threads.slice(1)] });
  expect(handoff(["--archive"]).json().source.blockers.join()).toContain("no thread with the source's id");
  expect(sourceNow()).toEqual({ ...source, cwd: user.home });
});

test("an ignored file that the sentinel names must still be there", () => {
  const { user, handoff, made } = setUp(
    {},
    { text: `${draft}\n## Destination sentinel\n- Open out/report.json.\n` },
  );
  user.write(".git/info/exclude", "out\n");
  expect(handoff().json()).toMatchObject({
    verdict: "HANDOFF REGRESSION",
    differences: ["File: out/report.json is missing"],
  });
  expect(made()).toEqual([]);
  user.write("out/report.json", "{}");
  expect(handoff().status).toBe(0);
});

test("the thread starts in the handoff's own directory, or not at all", () => {
  const { user, made } = setUp();
  const cwd = join(user.write("web app/.keep", ""), "..");
  user.write(".git/info/exclude", ".keep\n");
  const { id } = user.baton(["create", "-", "--json"], { input: draft, cwd }).json();
  expect(user.baton(["codex", "handoff", id]).status).toBe(0);
  expect(made()[0]?.cwd).toBe(cwd);
  rmSync(cwd, { recursive: true });
  expect(user.baton(["codex", "handoff", id]).stdout).toMatch(
    /^HANDOFF NEEDS COMPATIBLE WORKSPACE.*# Codex Context/s,
  );
});

test("an invalid packet, or one with no workspace to check, starts nothing", () => {
  const { user, id, made } = setUp();
  const packet = user
    .baton(["convert", id, "--to", "codex"])
    .stdout.replace("Multiply", "[TODO: say] Multiply");
  const invalid = user.baton(["codex", "handoff", "-"], { input: packet });
  expect([invalid.status, invalid.stderr]).toEqual([1, expect.stringContaining("placeholder")]);
  expect(user.baton(["codex", "handoff", "-"], { input: draft }).stdout).toMatch(/^HANDOFF UNVERIFIED/);
  expect(made()).toEqual([]);
});

test("a long handoff is cut to the budget, and says where the whole is", () => {
  const notes = Array.from(
    { length: 400 },
    (_, line) => `- Observation ${line} about the cart and its totals.`,
  );
  const { id, handoff, made } = setUp({}, { text: `${draft}\n## Notes\n${notes.join("\n")}\n` });
  expect(handoff().status).toBe(0);
  const sent = made()[0]?.texts.join("") ?? "";
  expect(sent.length).toBeLessThanOrEqual(8000);
  expect(sent).toContain(`the whole of it is ${id}`);
  expect(sent).toContain("Multiply by the quantity.");
});

test("the decision commands take every flag, and refuse ones that contradict each other", () => {
  const { baton } = scratch({ git: false });
  const decide = (line: string) => baton(["codex", ...line.split(" "), "--json"]);
  const plan =
    "archive-plan --destination-verified --destination-discoverable --packet-available --source-thread-id t --source-host-id h --goal-status active";
  const able = "--api-available --confirmation-available";
  expect(decide(`${plan} ${able} --authorized`).json()).toMatchObject({
    decision: "archive-ready",
    archive: true,
  });
  expect(decide(`${plan} --already-archived`).json().decision).toBe("archive-confirmed");
  const unsafe = decide(`${plan} ${able} --standing-preference --unsafe build --unsafe upload`);
  expect([unsafe.status, unsafe.json().blockers]).toEqual([0, ["unsafe: build", "unsafe: upload"]]);

  const result = "archive-result --goal-status none";
  expect(decide(`${result} --destination-verified --archive-confirmed`).json().decision).toBe(
    "archive-confirmed",
  );
  expect(decide(`${result} --destination-regression --failure busy`).json().decision).toBe(
    "archive-prohibited",
  );
  expect(decide(`${result} --archive-confirmed --failure busy`).status).toBe(2);
  expect(decide(`${plan} --destination-regression`).status).toBe(2);
  expect(decide("archive-plan --destination-verified").status).toBe(2);
});
