import { expect, test } from "vitest";
import { piLauncher } from "../src/launch.js";

const start = (fields: object) =>
  piLauncher.start({ cwd: "/shop", env: {}, program: "pi", args: [], headless: true, ...fields });

test("chooses a new session's id, unless the user's arguments choose the session", async () => {
  const { args, sessionId } = await start({ prompt: "@all: go on" });
  expect(args).toEqual(["--session-id", sessionId, "--print", " @all: go on"]);
  expect(await start({ args: ["--continue"], headless: false })).toMatchObject({
    args: ["--continue"],
    sessionId: undefined,
  });
});

test("resumes by path", async () => {
  const launch = await start({
    resumeSession: "s1",
    resumePath: "/s/s1.jsonl",
    prompt: "Go on.",
    headless: false,
  });
  expect(launch).toMatchObject({ args: ["--session", "/s/s1.jsonl", "Go on."], sessionId: "s1" });
});

test.each([
  [[], 0],
  [["--tools", "read,edit"], 0],
  [["--tools", "read"], 1],
  [["--no-tools"], 1],
  [["--exclude-tools", "edit,write"], 1],
])("with %j, has %i warning that it cannot edit", async (args, count) => {
  expect((await start({ args })).warnings).toHaveLength(count);
});
