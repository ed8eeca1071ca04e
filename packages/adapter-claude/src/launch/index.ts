import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { HostProcesses, Launch, Launcher, LaunchRequest, StartRequest } from "@baton-handoff/core";
import { asText, hasFlag, parseObject, runHostProgram } from "@baton-handoff/core/kit";
import { configDirectory, readSettingsFiles } from "../settings/index.js";

/** Claude Code attaches a file through its Read tool, which cuts or refuses a longer one. */
const attachable = { bytes: 40_000, lines: 2_000 };

/** In a prompt, `@name` attaches that file, even inside a code fence. After a backslash it stays text. */
function defuseMentions(text: string): string {
  return text.replace(/(?<![A-Za-z0-9\\])@/g, "\\@");
}

function mayDenyReading(request: LaunchRequest): boolean {
  if (request.args.some((arg) => /^--(disallowed-?tools|settings)\b/i.test(arg))) return true;
  return readSettingsFiles(request).some(({ settings }) =>
    /"Read\b/.test(JSON.stringify(settings.permissions?.deny ?? [])),
  );
}

/** When Claude Code cannot attach a file it sends the prompt without it, and says nothing. */
function canAttach(request: LaunchRequest): boolean {
  const { file, text } = request;
  return (
    !/[#"@\p{Cc}]/u.test(file) &&
    Buffer.byteLength(text) <= attachable.bytes &&
    text.split("\n").length <= attachable.lines &&
    !mayDenyReading(request)
  );
}

/** Headless, Claude Code refuses whatever it would have asked about. */
function describeRefusals(request: StartRequest): string[] {
  const allows =
    request.args.some((arg) => /^--(permission-|allowed-?tools|settings|dangerously-skip)/i.test(arg)) ||
    readSettingsFiles(request).some(({ settings }) => /"(allow|defaultMode)"/.test(JSON.stringify(settings)));
  const advice = "It needs --permission-mode acceptEdits, or --allowedTools.";
  return allows ? [] : [`Headless, Claude Code will not be allowed to edit files. ${advice}`];
}

/** Under supervision the session's id is settled beforehand, and a limit does not arm a later turn. */
function launchWith(request: StartRequest, prompt: string | undefined): Launch {
  const { resumeSession, supervised, args } = request;
  const choosesSession = hasFlag(args, "--resume", "-r", "--continue", "-c", "--session-id", "--from-pr");
  const newId = supervised && !resumeSession && !choosesSession ? randomUUID() : undefined;
  const mayContinue = supervised && !request.headless && !hasFlag(args, "--settings");
  return {
    command: request.program,
    args: [
      ...(request.headless ? ["-p"] : []),
      ...(resumeSession ? ["--resume", resumeSession] : []),
      ...(newId ? ["--session-id", newId] : []),
      ...(mayContinue ? ["--settings", '{"autoContinueAtUsageLimit":false}'] : []),
      ...args,
      // List flags such as --allowedTools would swallow the prompt.
      ...(prompt === undefined ? [] : ["--", prompt]),
    ],
    sessionId: supervised ? (resumeSession ?? newId) : undefined,
    warnings: supervised && request.headless ? describeRefusals(request) : [],
  };
}

async function prepare(request: LaunchRequest): Promise<Launch> {
  const prompt = defuseMentions(request.prompt);
  return canAttach(request)
    ? launchWith(request, `${prompt} @"${request.file}"`)
    : { ...launchWith(request, prompt), stdin: defuseMentions(request.text) };
}

/** Claude Code keeps a file for each of its processes, and rewrites it at `/clear`. */
async function currentSession({ cwd, env, pids }: HostProcesses): Promise<string | undefined> {
  for (const pid of pids) {
    try {
      const path = join(resolve(cwd, configDirectory(env)), "sessions", `${pid}.json`);
      return asText(parseObject(readFileSync(path))?.sessionId) || undefined;
    } catch {
      // This process is a wrapper, or has not written its file yet.
    }
  }
  return undefined;
}

export const claudeLauncher: Launcher = {
  kind: "launch",
  program: "claude",
  prepare,
  start: async (request) => launchWith(request, request.prompt),
  check: (request) => runHostProgram(request, ["--version"]),
  currentSession,
};
