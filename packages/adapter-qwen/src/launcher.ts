import { randomUUID } from "node:crypto";
import { dirname, join } from "node:path";
import type { Launcher } from "@baton-handoff/core";
import {
  attachHandoff,
  type CommandLine,
  commandLauncher,
  flagValue,
  type HostStart,
  hasFlag,
  readRecords,
  readSideFile,
  runHostProgram,
  textAt,
} from "@baton-handoff/core/kit";
import { currentSession, qwenDirectory } from "./projects.js";

/** By default, Qwen Code cuts an attached file at 1,000 lines or 25,000 characters. */
const fileLimits = { lines: 1000, lineLength: 20_000, characters: 24_000 };

function mayEdit({ args, cwd, env }: HostStart): boolean {
  // Settings may have comments, so they are searched and not parsed. The project's come first.
  const settings = [join(cwd, ".qwen"), qwenDirectory(env)].map((folder) =>
    readSideFile(join(folder, "settings.json")),
  );
  const mode =
    flagValue(args, "--approval-mode") ?? /"approvalMode"\s*:\s*"([\w-]+)"/.exec(settings.join("\n"))?.[1];
  return /^(?:auto|yolo)/.test(mode ?? "") || hasFlag(args, "-y", "--yolo", "--allowed-tools");
}

/** A session can be resumed only from the directory that it began in. */
function startedIn(path: string | undefined): string | undefined {
  for (const record of path ? readRecords(path) : []) return textAt(record, "cwd");
  return undefined;
}

function commandLine(start: HostStart): CommandLine {
  const { args, handoff, headless, resumeSession } = start;
  const { prompt, files } = handoff
    ? attachHandoff(start, handoff.text, fileLimits)
    : { prompt: start.prompt, files: [] };
  const choosesOwn = resumeSession || hasFlag(args, "--resume", "-r", "--continue", "-c", "--session-id");
  const sessionId = choosesOwn ? undefined : randomUUID();
  const warning =
    "Headless, Qwen Code will not be able to edit files. To allow edits, add: -- --approval-mode auto-edit";
  return {
    args: [
      ...args,
      ...(resumeSession ? ["--resume", resumeSession] : []),
      ...(sessionId ? ["--session-id", sessionId] : []),
      // A file outside the workspace is silently left out.
      ...files.map((file) => `--include-directories=${dirname(file)}`),
      ...(prompt && !headless ? [`--prompt-interactive=${prompt}`] : []),
    ],
    stdin: headless ? (prompt ?? "") : undefined,
    cwd: startedIn(start.resumePath),
    sessionId,
    warnings: headless && !mayEdit(start) ? [warning] : [],
  };
}

export const launcher: Launcher = commandLauncher({
  program: "qwen",
  commandLine,
  currentSession,
  check: async (request) => void (await runHostProgram(request, ["--version"])),
});
