import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { builtCli } from "@baton-handoff/test-support";
import { describe, expect, test } from "vitest";
import {
  hour,
  limit,
  request,
  soon,
  toyModule,
  withToys,
} from "../../../packages/operations/test/run/toys.js";
import { parseUntil } from "../src/commands/run.js";

async function withCommand(scripts: Record<string, object[]>) {
  const toys = withToys(scripts);
  await toys.baton.changeConfig("adapters", [toyModule]);
  await toys.baton.changeConfig("run", Object.keys(scripts));
  return { ...toys, args: ["run", "--headless", "--prompt", request] };
}

describe.skipIf(process.platform === "win32")("baton run", () => {
  test("takes its hosts from the settings, and sums the legs up", async () => {
    const { user, args } = await withCommand({
      one: [limit("Hm.", hour)],
      two: [{ say: "Cents or euros?" }],
    });
    const { status, stdout, stderr } = user.baton(args);
    expect(stderr).toMatch(/one is at its usage limit, which resets at .*Starting two with /s);
    expect(stdout).toMatch(
      /^1\. one, .*\d:\d\d, usage-limit, handoff \S+\n2\. two, .*\ntwo has a question for you: Cents/,
    );
    expect(status).toBe(1);
  });

  test("switches in place for a pass from inside, which a mistake does not set off", async () => {
    const pass = `"${process.execPath}" "${builtCli}" pass`;
    const { user, args, starts } = await withCommand({
      one: [{ say: "Hm.", stay: true, shell: `${pass} nobody; ${pass} quiet --focus invoices -- --fast` }],
    });
    const result = user.baton([...args, "--json"]);
    expect(result.json()).toMatchObject({ ending: "finished", legs: [{ host: "one" }, { host: "quiet" }] });
    expect(starts()[1]).toMatchObject({ args: ["--fast"], message: expect.stringContaining("invoices") });
    expect(result.status).toBe(0);
  });

  test.each([
    ["SIGINT", 130, limit("Hm.", hour)],
    ["SIGTERM", 143, { say: "Hm.", ending: "mid-turn", stay: true }],
  ])("saves a handoff at %s", async (signal, status, turn) => {
    const { user, baton, args } = await withCommand({ one: [turn] });
    const child = spawn(process.execPath, [builtCli, ...args, "--json"], { cwd: user.cwd, env: user.env });
    const [output, closed] = [text(child.stdout), once(child, "close")];
    await soon(async () => expect(await baton.sessions()).toHaveLength(1));
    child.kill(signal);
    expect(await closed).toEqual([status, null]);
    const { ending, legs } = JSON.parse(await output);
    expect(ending).toBe("interrupted");
    expect((await baton.show(legs[0].handoff)).text).toContain(request);
  });

  test("takes hosts with commas between them, and says how to carry on", async () => {
    const { user, args } = await withCommand({ one: [limit("Hm.", hour)], two: [limit("Hm.", hour)] });
    const { status, stdout } = user.baton([...args, "two,one", "--no-wait"]);
    expect(stdout).toMatch(/^1\. two, .*\n2\. one, .*To carry on: baton run \S+ --headless --from /s);
    expect(status).toBe(1);
  });

  test("needs a terminal, or --headless", async () => {
    const { user } = await withCommand({ one: [] });
    expect(user.baton(["run"])).toMatchObject({ status: 2, stderr: expect.stringContaining("--headless") });
  });
});

test("--until takes a length, a time of day or a date", () => {
  const now = new Date(2027, 0, 30, 22);
  const hoursTo = (typed: string) => (+parseUntil(typed, now) - +now) / hour;
  expect(["8h", "1h 30m", "23:00", "07:30", "7AM", "12am", "2027-01-31T07:30"].map(hoursTo)).toEqual([
    8, 1.5, 1, 9.5, 9, 2, 9.5,
  ]);
  for (const typed of ["8", "25:00", "soon", "2027-13-01T07:30"])
    expect(() => hoursTo(typed)).toThrow("Give a time");
});
