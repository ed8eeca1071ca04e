// The ways to give Copilot CLI's terminal a handoff. It takes no stdin, and its prompt is an argument.

import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { BatonError } from "@baton-handoff/core";
import { type HostStart, parseObject, readSideFile, textAt } from "@baton-handoff/core/kit";
import { copilotDirectory } from "./state.js";

type Handoff = NonNullable<HostStart["handoff"]>;

/** Linux allows 128 KiB in one argument. Windows' `.cmd` wrappers end an argument at its first line break. */
const maxArgumentBytes = process.platform === "win32" ? 0 : 100_000;

/** Stands between Baton's prompt and the path of a handoff that may not have come with it. */
const fileNote = " If the handoff is not in this message, read it first: ";

/** In a terminal's prompt, `@name` tags that file. After a backslash it stays text. */
function promptFlag(text: string): string[] {
  return ["-i", text.replace(/(?<![\w\\])@/g, "\\@")];
}

/** Makes a new session that holds the handoff, without calling a model. */
export async function byImport(
  { cwd, prompt = "", writeFile, runFirst }: HostStart,
  handoff: Handoff,
): Promise<{ args: string[]; sessionId: string }> {
  const now = new Date().toISOString();
  const content = [{ type: "text", text: handoff.text }];
  const records = [
    { type: "session", version: 1, externalId: randomUUID(), createdAt: now },
    { type: "message", id: "1", role: "user", timestamp: now, content },
  ];
  const file = writeFile("handoff.jsonl", records.map((record) => `${JSON.stringify(record)}\n`).join(""));
  const flags = ["--output", "json", "--working-directory", cwd, `--name=${handoff.title.slice(0, 80)}`];
  const sessionId = textAt(parseObject(await runFirst(["sessions", "import", ...flags, file])), "sessionId");
  if (!sessionId) throw new BatonError("host", "copilot sessions import gave no session.");
  return { args: [`--resume=${sessionId}`, ...promptFlag(prompt)], sessionId };
}

/** Settings may have comments, so they are searched and not parsed. */
export function runsHooks({ cwd, env }: HostStart): boolean {
  const folders = [copilotDirectory(env), join(cwd, ".github", "copilot"), join(cwd, ".claude")];
  const files = folders.flatMap((folder) =>
    ["config.json", "settings.json", "settings.local.json"].map((name) => join(folder, name)),
  );
  return !files.some((path) => /"disableAllHooks"\s*:\s*true/.test(readSideFile(path)));
}

/** An import cannot add to a session. A plugin that lasts for this run can: its hook replaces the first prompt. */
export function byPlugin({ message, prompt, writeFile }: HostStart, handoff: Handoff): string[] {
  const folder = dirname(
    writeFile("plugin.json", JSON.stringify({ name: "baton-delivery", hooks: "hooks.json" })),
  );
  // A hook starts in its plugin's folder. This one empties the file, so later prompts stay as they are.
  const hook = {
    type: "command",
    bash: "cat prompt.json && : > prompt.json",
    powershell: "Get-Content -Raw prompt.json; Clear-Content prompt.json",
  };
  writeFileSync(
    join(folder, "hooks.json"),
    JSON.stringify({ version: 1, hooks: { userPromptSubmitted: [hook] } }),
  );
  // PowerShell would recode anything outside ASCII.
  const output = JSON.stringify({ modifiedPrompt: message }).replace(
    /[^ -~]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  writeFileSync(join(folder, "prompt.json"), output, { mode: 0o600 });
  // The model sees this only if a policy has turned hooks off.
  return ["--plugin-dir", folder, ...promptFlag(`${prompt}${fileNote}${handoff.file}`)];
}

/** The last resort, as `ps` shows it. */
export function byArgument({ handoff, message, prompt }: HostStart): string[] {
  if (!message) return [];
  const fits = !handoff || Buffer.byteLength(message) <= maxArgumentBytes;
  return promptFlag(fits ? message : `${prompt}${fileNote}${handoff.file}`);
}
