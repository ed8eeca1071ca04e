import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "@baton-handoff/test-support";
import { libraryFor } from "@baton-handoff/test-support/library";
import { readAll, recorded } from "@baton-handoff/test-support/reader";
import { expect, test } from "vitest";
import { gsdSessions } from "../src/sessions.js";

function withSession(name: string, folder: string) {
  const user = scratch();
  const path = join(user.home, folder, "session.jsonl");
  cpSync(recorded("gsd", name), path);
  return { ...user, path, library: libraryFor(user) };
}

test("a session is GSD's by its path, also where GSD_HOME has moved it, and pi's otherwise", async () => {
  const { library, path, home } = withSession("jobs-and-questions", ".gsd/sessions");
  expect(await library.sessions({ all: true })).toMatchObject([
    { host: "gsd", resetsAt: expect.any(String) },
  ]);
  expect((await library.capture({ session: path, out: "-" })).text).toContain("GSD hit its usage limit");
  const moved = join(home, "state/agent/sessions/session.jsonl");
  cpSync(path, moved);
  expect((await library.capture({ session: moved, out: "-" })).text).toContain("pi hit its usage limit");
  const elsewhere = library.with({ env: { GSD_HOME: join(home, "state") } });
  expect(await elsewhere.sessions({ all: true })).toMatchObject([{ host: "gsd", path: moved }]);
});

test("a unit in auto mode is captured, and its order is not the user's", async () => {
  const { library, path } = withSession("unit-in-auto-mode", ".gsd/agent/sessions");
  expect(await readAll(gsdSessions, path)).toMatchObject({ said: [], notices: [{ name: "gsd-auto" }] });
  const { text } = await library.capture({ session: path, out: "-" });
  for (const fact of ["price the zones", "src/zones.js"]) expect(text).toContain(fact);
});

test.each([".gsd/activity", "copies"])(
  "an activity log in %s, which has no header, is captured",
  async (folder) => {
    const user = scratch();
    const [, ...entries] = readFileSync(recorded("gsd", "unit-in-auto-mode"), "utf8").split("\n");
    const path = user.write(`${folder}/003-execute-task-M001-S01-T01.jsonl`, entries.join("\n"));
    const { text } = await libraryFor(user).capture({ session: path, out: "-" });
    for (const fact of ['baton_host: "gsd"', "price the zones", "src/zones.js"]) expect(text).toContain(fact);
  },
);
