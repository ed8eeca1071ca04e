import { randomUUID } from "node:crypto";
import type { Launch, Launcher, LaunchRequest, StartRequest } from "@baton-handoff/core";
import { hasFlag } from "@baton-handoff/core/internal/kit";
import { readSettingsFiles } from "../settings/index.js";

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

/** The command line up to the prompt. Under supervision the session's id is settled beforehand. */
function launchWith(request: StartRequest, prompt: string | undefined): Launch {
  const { resumeSession, supervised, args } = request;
  const choosesSession = hasFlag(args, "--resume", "-r", "--continue", "-c", "--session-id", "--from-pr");
  const newId = supervised && !resumeSession && !choosesSession ? randomUUID() : undefined;
  return {
    command: request.program,
    args: [
      ...(request.headless ? ["-p"] : []),
      ...(resumeSession ? ["--resume", resumeSession] : []),
      ...(newId ? ["--session-id", newId] : []),
      ...args,
      // List flags such as --allowedTools would swallow the prompt.
      ...(prompt === undefined ? [] : ["--", prompt]),
    ],
    sessionId: supervised ? (resumeSession ?? newId) : undefined,
    warnings: [],
  };
}

async function prepare(request: LaunchRequest): Promise<Launch> {
  const prompt = defuseMentions(request.prompt);
  return canAttach(request)
    ? launchWith(request, `${prompt} @"${request.file}"`)
    : { ...launchWith(request, prompt), stdin: defuseMentions(request.text) };
}

export const claudeLauncher: Launcher = {
  kind: "launch",
  program: "claude",
  prepare,
  start: async (request) => launchWith(request, request.prompt),
};
