import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Launcher } from "@baton-handoff/core";
import { scratch } from "@baton-handoff/test-support";
import { expect, test } from "vitest";
import { geminiAdapter } from "../src/index.js";

const launcher = geminiAdapter().deliver as Required<Launcher>;

function project() {
  const user = scratch({ git: false });
  const folder = join(user.home, ".gemini/tmp/shop");
  user.write(join(user.home, ".gemini/projects.json"), JSON.stringify({ projects: { [user.cwd]: "shop" } }));
  user.write(join(folder, ".project_root"), user.cwd);
  const trust = () =>
    user.write(
      join(user.home, ".gemini/trustedFolders.json"),
      JSON.stringify({ [user.base]: "TRUST_FOLDER" }),
    );
  const request = { cwd: user.cwd, env: user.env, program: "gemini", args: [], headless: false };
  const resume = { resumeSession: "s1", resumePath: user.write(join(folder, "chats/s1.jsonl"), "") };
  return { ...user, folder, trust, request, resume };
}

const mentioned = (text = "") => [...text.matchAll(/ @(\S+)/g)].map(([, path]) => path ?? "");

test("a handoff that Gemini CLI would cut goes in several files of its own folder, with long lines wrapped", async () => {
  const { request, folder } = project();
  const text = `${"A line.\n".repeat(2500)}${"word ".repeat(900)}`;
  const { args } = await launcher.prepare({
    ...request,
    id: "h",
    handoff: { title: "" },
    text,
    file: "",
    prompt: "Go, a@b.",
  });
  expect(args).toEqual([expect.stringContaining(`--prompt-interactive=Go, a\\@b. @${folder}`)]);
  const pieces = mentioned(args[0]).map((path) => readFileSync(path, "utf8").split("\n"));
  expect(pieces.map((lines) => lines.length <= 2000 && lines.every((line) => line.length <= 2000))).toEqual([
    true,
    true,
  ]);
  expect(pieces.flat().join("")).toBe(text.replaceAll("\n", ""));
});

test("a resume in a terminal waits for the user unless the session is sure to load first", async () => {
  const user = project();
  const start = () => launcher.start({ ...user.request, ...user.resume, cwd: user.home, prompt: "Go." });
  const small = await start();
  expect(small).toMatchObject({ cwd: user.cwd, warnings: [] });
  expect(mentioned(small.args.at(-1))[0]).toContain(user.folder);
  for (let index = 0; index < 9; index++) user.write(`part${index}/a.js`, "");
  const large = await start();
  expect(large.warnings).toEqual([expect.stringContaining("will ask")]);
  expect(large.args).toEqual(["--resume", "s1", expect.stringContaining(` @${user.temp}`)]);
  const unattended = launcher.start({ ...user.request, ...user.resume, prompt: "Go.", supervised: true });
  await expect(unattended).rejects.toThrow("answered a question");
});

test("the id is chosen only where trusting the folder cannot restart the CLI", async () => {
  const { request, trust } = project();
  expect((await launcher.start({ ...request, supervised: true })).args).toEqual([]);
  trust();
  const { args, sessionId } = await launcher.start({ ...request, supervised: true });
  expect(args).toEqual(["--session-id", sessionId]);
});

test("a headless run says beforehand what will stop it", async () => {
  const { request, trust } = project();
  const warningsWith = async (...args: string[]) =>
    (await launcher.start({ ...request, headless: true, args })).warnings;
  expect(await warningsWith()).toEqual([
    expect.stringContaining("does not trust"),
    expect.stringContaining("not be able to edit"),
  ]);
  await expect(launcher.check({ ...request, headless: true })).rejects.toThrow("does not trust");
  trust();
  expect(await warningsWith("--approval-mode=auto_edit")).toEqual([]);
});

test.each([
  ["TerminalQuotaError: You have exhausted your daily quota on this model.", "usage-limit"],
  ["RetryableQuotaError: Quota exceeded.\nSuggested retry after 60s.", "error"],
  ["Error: no network", undefined],
])("an exit with %j is %s", (stderr, ending) => {
  expect(launcher.readExit({ code: 1, stderr })?.ending).toBe(ending);
});
