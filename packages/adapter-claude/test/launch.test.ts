import { createHash } from "node:crypto";
import { join } from "node:path";
import { scratch } from "@baton-handoff/test-support";
import { expect, test } from "vitest";
import { claudeLauncher } from "../src/launch/index.js";
import { findRemembrallStores } from "../src/locations.js";

const text = "See @.env, （@secret） and dev@example.com.";
const defused = "See \\@.env, （\\@secret） and dev@example.com.";

function prepare(user, changes = {}) {
  const { cwd, env } = user;
  const request = { cwd, env, text, file: "/state/my handoff.md", prompt: "Carry on.", program: "claude" };
  return claudeLauncher.prepare({ ...request, args: [], headless: false, ...changes });
}

test("attaches the file after the user's own arguments", async () => {
  const changes = { headless: true, resumeSession: "s1", args: ["--allowedTools", "Read"] };
  expect(await prepare(scratch({ git: false }), changes)).toEqual({
    command: "claude",
    args: ["-p", "--resume", "s1", "--allowedTools", "Read", "--", 'Carry on. @"/state/my handoff.md"'],
    warnings: [],
  });
});

test.each([{ file: "/c#/h.md" }, { file: '/a"b/h.md' }, { args: ["--disallowedTools", "Read"] }])(
  "pipes defused text when it cannot attach: %o",
  async (changes) => {
    const launch = await prepare(scratch({ git: false }), changes);
    expect(launch.stdin).toBe(defused);
    expect(launch.args.at(-1)).toBe("Carry on.");
  },
);

test("pipes the text when a settings file denies some reading", async () => {
  const user = scratch({ git: false });
  user.write(".claude/settings.json", `\uFEFF${JSON.stringify({ permissions: { deny: ["Read(~/**)"] } })}`);
  expect((await prepare(user)).stdin).toBe(defused);
});

test("finds this project's unused Remembrall handoffs", () => {
  const { cwd, env, home, write } = scratch({ git: false });
  const folder = `shop-${createHash("md5").update(cwd).digest("hex").slice(0, 8)}`;
  for (const name of [folder, "shop-00000000"])
    write(join(home, ".remembrall/handoffs", name, "handoff-1.md"), "");
  const [store, ...others] = findRemembrallStores({ cwd, root: cwd, env });
  expect(others).toEqual([]);
  expect(store.directory).toBe(join(home, ".remembrall/handoffs", folder));
  expect(["handoff-1.md", "handoff-2.consumed.md"].filter((name) => store.names.test(name))).toEqual([
    "handoff-1.md",
  ]);
});
