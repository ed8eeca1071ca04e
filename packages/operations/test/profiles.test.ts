import { chmodSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { noteAccountFolder } from "@baton-handoff/core/internal/store";
import { scratch } from "@baton-handoff/test-support";
import { libraryFor } from "@baton-handoff/test-support/library";
import { startTranscript } from "@baton-handoff/test-support/transcripts";
import { expect, test } from "vitest";

/** A user with Claude Code installed, and a session at its limit in a second account's folder. */
function userWithSecondAccount() {
  const user = scratch();
  const folder = join(user.home, ".claude-work");
  startTranscript("claude", user).user("Add gift cards.").edit("cards.js").usageLimit().save();
  renameSync(join(user.home, ".claude"), folder);
  const program = user.write("../bin/claude", "#!/bin/sh\n");
  chmodSync(program, 0o755);
  user.env.PATH = dirname(program) + delimiter + user.env.PATH;
  const warnings = [];
  return {
    ...user,
    folder,
    warnings,
    library: libraryFor(user, { onWarning: (line) => warnings.push(line) }),
  };
}

test("a profile lists its own sessions, and starts with its own folder and arguments", async () => {
  const { library, folder } = userWithSecondAccount();
  expect(await library.sessions()).toEqual([]);
  await library.changeConfig("args.claude", ["--dangerously-skip-permissions"]);
  const { settings } = await library.changeConfig("profiles.work", ["claude", "~/.claude-work"]);
  expect(settings).toEqual({ "profiles.work": ["claude", folder] });
  await library.changeConfig("args.work", ["--model", "opus"]);

  expect(await library.sessions({ host: "work" })).toMatchObject([
    { host: "work", lastRequest: "Add gift cards." },
  ]);
  const [{ id }] = await library.sessions();
  const { launch } = await library.pass({ host: "work", source: id, headless: true });
  expect(launch.env).toMatchObject({ CLAUDE_CONFIG_DIR: folder });
  expect(launch.args).toContain("opus");
  expect(launch.args).not.toContain("--dangerously-skip-permissions");
  expect(
    (await library.pass({ host: "claude", headless: true })).launch.env?.CLAUDE_CONFIG_DIR,
  ).toBeUndefined();
});

test("a folder that a hook has run under is searched with no setting, and only once", async () => {
  const { library, folder, env } = userWithSecondAccount();
  for (const seen of [folder, folder, "", join(folder, "gone")]) noteAccountFolder(env, "claude", seen);
  expect(await library.sessions()).toMatchObject([{ host: "claude-work" }]);
  expect(await library.with({ env: { CLAUDE_CONFIG_DIR: folder } }).sessions()).toMatchObject([
    { host: "claude" },
  ]);
  await library.changeConfig("profiles.job", ["claude", folder]);
  expect(await library.sessions()).toMatchObject([{ host: "job" }]);
});

test("a profile whose folder is missing gives the way on, and hides no other session", async () => {
  const { library, home, warnings, ...user } = userWithSecondAccount();
  const folder = join(home, "spare");
  mkdirSync(folder);
  await library.changeConfig("profiles.spare", ["claude", folder]);
  rmSync(folder, { recursive: true });
  startTranscript("codex", { ...user, home })
    .user("Fix the cart.")
    .save();

  expect(await library.sessions()).toMatchObject([{ host: "codex" }]);
  expect(warnings.join()).toContain("baton config unset profiles.spare");
  await expect(library.pass({ host: "spare" })).rejects.toThrow(/missing.*sign in/);
  expect((await library.successors()).at(-1)).toMatchObject({ name: "spare", installed: false });
  expect((await library.changeConfig("profiles.spare")).settings).toEqual({ "profiles.spare": [] });
});

test.each([
  ["profiles.codex", ["claude", "/a"], /differ from every host's/],
  ["profiles.work", ["octopus", "/a"], /one of: claude, codex/],
  ["profiles.work", ["claude"], /HOST FOLDER/],
  ["run", ["claude", "codx"], /one of: claude, codex/],
])("%s refuses %j", async (key, words, message) => {
  await expect(libraryFor(scratch({ git: false })).changeConfig(key, words)).rejects.toThrow(message);
});

test("ignored projects are stored by their absolute paths", async () => {
  const user = scratch({ git: false });
  const { settings } = await libraryFor(user).changeConfig("ignore", [".", "~/diary"]);
  expect(settings).toEqual({ ignore: [user.cwd, join(user.home, "diary")] });
});
