import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { sendSignal } from "../../src/launch/processes.js";
import { RunRecord } from "../../src/run/record.js";
import { Schedule } from "../../src/run/schedule.js";
import { hour, limit, request, soon, withToys } from "./toys.js";

const story = ({ legs }) => legs.map(({ host, ending }) => `${host} ${ending}`);
const gone = (...pids: number[]) => soon(() => expect(pids.filter((pid) => sendSignal(pid, 0))).toEqual([]));

describe.skipIf(process.platform === "win32")("a run", () => {
  test("ends a limited host with its jobs, and gives the next the work and its own arguments", async () => {
    const { run, baton, starts, job } = withToys({
      one: [limit("The total is in cart.js.", hour, { stay: true, job: true })],
      two: [{ say: "Fixed." }],
    });
    await baton.changeConfig("args.one", ["--anything-goes"]);
    let wasAlone = false;
    const ran = await run({
      onEvent({ type, host }) {
        if (type === "starting" && host === "two") wasAlone = !sendSignal(starts()[0].pid, 0);
      },
    });
    const [first, second] = starts();
    expect(ran).toMatchObject({ ending: "finished", reason: "finished" });
    expect(story(ran)).toEqual(["one usage-limit", "two finished"]);
    expect(ran.legs.map(({ session }) => session)).toEqual([first.id, second.id]);
    expect([first.args, second.args, wasAlone]).toEqual([["--anything-goes"], [], true]);
    for (const part of [request, "The total is in cart.js.", ran.legs[0].handoff])
      expect(second.message).toContain(part);
    await gone(job());
  });

  test("waits by the wall clock for the first reset, and resumes that host's own session", async () => {
    vi.useFakeTimers({ toFake: ["Date"], shouldAdvanceTime: true });
    onTestFinished(() => void vi.useRealTimers());
    const { run, starts, events } = withToys({
      one: [limit("I rounded the prices.", 2 * hour), { say: "All done." }],
      two: [limit("I renamed the basket.", 5 * hour)],
    });
    const ran = await run({
      onEvent: ({ type, until }) => type === "waiting" && setTimeout(() => vi.setSystemTime(until), 50),
    });
    expect(story(ran)).toEqual(["one usage-limit", "two usage-limit", "one finished"]);
    expect(events.find(({ type }) => type === "waiting").limits.map(({ host }) => host)).toEqual([
      "one",
      "two",
    ]);
    const [first, , back] = starts();
    expect(back.id).toBe(first.id);
    expect(back.message).toContain("I renamed the basket.");
    expect(back.message).not.toContain("I rounded the prices.");
  });

  test("with one host carries on in the same session, and does not take the old limit for a new one", async () => {
    const { run, starts } = withToys({ one: [limit("Half done.", 0), { say: "All done.", delay: 600 }] });
    expect(story(await run())).toEqual(["one usage-limit", "one finished"]);
    const [first, second] = starts();
    expect(second).toMatchObject({
      id: first.id,
      message: expect.stringMatching(/^\[Baton handoff .*Carry on.*$/),
    });
  });

  test("keeps the first request's rule through twenty legs, and leaves one entry", async () => {
    const turns = (host: string) =>
      Array.from({ length: 10 }, (_, step) => limit(`${host} did step ${step}.`, 0));
    const { run, baton, starts } = withToys({ one: turns("One"), two: turns("Two") });
    const ran = await run({ maxLegs: 20 });
    expect(ran).toMatchObject({ reason: "max-legs", ending: "usage-limit" });
    expect(new Set(starts().map(({ id }) => id)).size).toBe(2);
    expect(starts()).toHaveLength(20);
    expect((await baton.show(ran.handoff)).text).toContain("Never touch the tax table.");
    expect((await baton.list()).hits.filter(({ supersededBy }) => !supersededBy)).toHaveLength(1);
  }, 120_000);

  test.each([
    [{ say: "Should prices be in cents or euros?" }, "question", "finished", "cents or euros?"],
    [{ ending: "error", stderr: "Error: bad request" }, "error", "error", "bad request"],
    [{ ending: "error", stdout: "API Error: 500" }, "error", "error", "(API Error: 500)"],
    [{ say: "Done.", status: 3 }, "error", "error", "status 3"],
    [{ ending: "context-full" }, "error", "context-full", "not passed on"],
  ])("is not passed on after %o", async (turn, reason, ending, words) => {
    const ran = await withToys({ one: [turn], two: [] }).run();
    expect(ran).toMatchObject({ reason, ending, legs: [{ host: "one", handoff: expect.any(String) }] });
    expect(ran.message).toContain(words);
  });

  test("sees a limit that only the exit shows, and stops instead of waiting when told to", async () => {
    const { run } = withToys({
      one: [{ ending: "mid-turn", stderr: "QuotaError" }],
      two: [limit("Hm.", hour)],
    });
    const ran = await run({ wait: false });
    expect(story(ran)).toEqual(["one usage-limit", "two usage-limit"]);
    expect(ran).toMatchObject({
      reason: "limited",
      ending: "usage-limit",
      limits: [{ host: "one" }, { host: "two" }],
    });
  });

  test("does not wait for a reset beyond its time, and ends a host that is still at work then", async () => {
    expect(await withToys({ one: [limit("Hm.", 72 * hour)] }).run()).toMatchObject({ reason: "until" });
    const { run, starts } = withToys({ one: [{ say: "Working.", ending: "mid-turn", stay: true }] });
    expect(await run({ until: new Date(Date.now() + 1500) })).toMatchObject({
      reason: "until",
      ending: "interrupted",
    });
    await gone(starts()[0].pid);
  });

  test("passes over a leg that added nothing, and skips a host that cannot start", async () => {
    const { run, starts } = withToys({
      one: [limit("The total is in cart.js.", hour)],
      two: [{ refuse: true, stderr: "error: no such model" }],
      quiet: [limit(undefined, hour)],
    });
    const ran = await run({ wait: false });
    expect(story(ran)).toEqual(["one usage-limit", "quiet usage-limit"]);
    expect(ran.skipped).toEqual([{ host: "two", cause: expect.stringContaining("no such model") }]);
    expect(starts()[2].message).toContain("The total is in cart.js.");
    expect(ran.legs[1]).toMatchObject({ session: starts()[2].id, handoff: ran.legs[0].handoff });
  });

  test("skips a successor that is not signed in, but not one that meets another error", async () => {
    const { run } = withToys({
      one: [limit("Hm.", hour)],
      two: [{ ending: "error", stdout: "Not logged in · Please run /login" }],
      quiet: [{ ending: "error", stderr: "Error: bad request" }],
    });
    const ran = await run();
    expect(story(ran)).toEqual(["one usage-limit", "quiet error"]);
    expect(ran.skipped).toEqual([{ host: "two", cause: expect.stringContaining("Not logged in") }]);
  });

  test("ends at once when the first host of new work refuses to start", async () => {
    const ran = await withToys({ one: [{ refuse: true, stderr: "error: no such model" }], two: [] }).run();
    expect(ran).toMatchObject({ reason: "error", legs: [{ host: "one", session: null, ending: "error" }] });
    expect(ran.message).toContain("no such model");
  });

  test("gives a host that cannot resume its session a new one, with the whole handoff", async () => {
    const { run, baton, starts, events } = withToys({ one: [limit("Half done.", 0), { say: "All done." }] });
    await baton.changeConfig("args.one", ["--no-resume"]);
    expect(story(await run())).toEqual(["one usage-limit", "one finished"]);
    expect(starts()[1].id).not.toBe(starts()[0].id);
    expect(starts()[1].message).toContain(request);
    expect(events).toContainEqual({ type: "warning", message: expect.stringContaining("would ask first") });
  });

  test.each([true, false])(
    "finds a session that is not the one it named, in a host that exits at its limit (headless: %s)",
    async (headless) => {
      const { run } = withToys({ one: [limit("Hm.", hour, { ownId: "its-own" })], two: [] });
      expect((await run({ headless })).legs).toMatchObject([
        { session: "its-own", ending: "usage-limit" },
        { host: "two" },
      ]);
    },
  );

  test("does not take another session's limit for its own before its host has written one", async () => {
    const { run, user } = withToys({ one: [{ say: "Done.", delay: 700 }], two: [] });
    const path = join(user.home, "toys/other.one");
    const updatedAt = new Date(Date.now() + hour).toISOString();
    const other = { id: "other", path, cwd: user.cwd, ending: "usage-limit", headless: true, updatedAt };
    user.write(path, JSON.stringify({ ...other, events: [] }));
    expect(story(await run())).toEqual(["one finished"]);
  });

  test.runIf(process.platform === "linux")(
    "takes up a killed run's hosts and session, though its process number is in use again",
    async () => {
      const { run, user } = withToys({ one: [{ say: "Working.", ending: "mid-turn" }], two: [] });
      const { session } = await run();
      const launchId = randomUUID();
      const orphan = spawn("sleep", ["60"], { env: { ...user.env, BATON_LAUNCH: launchId } });
      const ended = once(orphan, "exit");
      const current = { host: "one", id: session };
      await new RunRecord(user.env, user.cwd, ["two"]).update({ birth: "0", launchId, current });
      expect(story(await run({ hosts: [], from: true }))).toEqual(["two finished"]);
      expect(await ended).toEqual([null, "SIGTERM"]);
    },
  );

  test.each([["two"], ["one"]])(
    "stops at drift before %s would go on, until that is accepted",
    async (next) => {
      const turns = [limit("Hm.", 0, { shell: "git switch -qc other" }), { say: "Done." }];
      const { run, starts } = withToys({ one: turns, two: [{ say: "Done." }] });
      const ran = await run({ hosts: ["one", next] });
      expect(ran).toMatchObject({ reason: "drift", legs: [{ handoff: expect.any(String) }] });
      expect(starts()).toHaveLength(1);
      expect(story(await run({ hosts: [next], from: ran.legs[0].session, acceptDrift: true }))).toEqual([
        `${next} finished`,
      ]);
    },
  );

  test("when stopped, leaves a handoff and no process, and can be continued from it", async () => {
    const { run, baton, starts, job } = withToys({
      one: [{ say: "Working.", ending: "mid-turn", stay: true, job: true }],
      two: [{ say: "Done." }],
    });
    const stop = new AbortController();
    const running = run({ signal: stop.signal });
    await soon(async () => expect(await baton.sessions()).toHaveLength(1));
    await expect(run({ from: starts()[0].id })).rejects.toThrow("Another baton run");
    stop.abort();
    const ran = await running;
    expect(ran).toMatchObject({ reason: "stopped", ending: "interrupted" });
    await gone(starts()[0].pid, job());
    expect(story(await run({ hosts: ["two"], from: ran.handoff }))).toEqual(["two finished"]);
    expect(starts()[1].message).toContain(request);
  });

  test("follows its host into a new session", async () => {
    const cleared = limit(undefined, hour, { clear: "Now fix the invoices.", stay: true });
    const { run, starts } = withToys({ one: [cleared], two: [{ say: "Done." }] });
    const ran = await run({ headless: false });
    expect(ran.legs[0].session).toBe(`after-${starts()[0].id}`);
    expect(starts()[1].message).toContain("Now fix the invoices.");
  });

  test("does not take the limit of a second run in the same folder for its own", async () => {
    const { run, baton, starts } = withToys({
      one: [{ say: "Idle.", stay: true }, limit("Hm.", hour, { stay: true })],
      two: [{ say: "Done.", delay: 600 }],
    });
    const stop = new AbortController();
    const bystander = run({ headless: false, signal: stop.signal });
    await soon(async () => expect(await baton.sessions()).toHaveLength(1));
    expect(story(await run({ headless: false }))).toEqual(["one usage-limit", "two finished"]);
    stop.abort();
    expect((await bystander).legs).toMatchObject([{ session: starts()[0].id, ending: "finished" }]);
  });

  test.each([
    ["wait", ["one usage-limit", "one finished"]],
    ["quit", ["one usage-limit"]],
  ])("lets the user choose to %s at a limit", async (decision, legs) => {
    const { run } = withToys({ one: [limit("Hm.", 0), { say: "Done." }], two: [] });
    expect(story(await run({ decide: async () => decision }))).toEqual(legs);
  });

  test("checks its options and every host before it starts one", async () => {
    const { run, user, starts } = withToys({ one: [], two: [] });
    rmSync(join(user.home, "bin/toy-two"));
    for (const [options, message] of [
      [{}, "two is not installed"],
      [{ hosts: [] }, "baton config set run"],
      [{ hosts: ["three"] }, "one of: one, two, quiet"],
      [{ hosts: ["one", "fix the tests"] }, "--prompt TEXT"],
      [{ prompt: undefined }, "needs its work"],
      [{ prompt: " " }, "--prompt is empty"],
      [{ from: "x", prompt: "y" }, "not both"],
      [{ maxLegs: 0 }, "--max-legs"],
      [{ until: new Date(0) }, "--until"],
      [{ hosts: ["one"], from: "no-such-work" }, "no-such-work"],
    ]) {
      await expect(run(options)).rejects.toThrow(message);
    }
    expect(starts()).toEqual([]);
  });
});

test("a host that names no reset, or a lapsed one, is tried ever more rarely", () => {
  const schedule = new Schedule(["one"]);
  const minutes = (leg) => Date.parse(schedule.limit("one", leg, 0).retryAt) / 60_000;
  const lapsed = { achieved: false, resetsAt: new Date(-1).toISOString() };
  expect([{ achieved: true }, lapsed, ...Array(6).fill({ achieved: false })].map(minutes)).toEqual([
    1, 2, 4, 8, 16, 32, 60, 60,
  ]);
  expect(minutes({ achieved: true })).toBe(1);
});

test("a host that does nothing after three resets is given up", () => {
  const schedule = new Schedule(["one"]);
  const left = [1, 2, 3].map(() => {
    schedule.limit("one", { achieved: false, resetsAt: new Date(Date.now() + hour).toISOString() });
    return schedule.waiting().length;
  });
  expect(left).toEqual([1, 1, 0]);
});
