import type { Launch, Launcher, LaunchRequest } from "@baton-handoff/core";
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

async function prepare(request: LaunchRequest): Promise<Launch> {
  const options = [
    ...(request.headless ? ["-p"] : []),
    ...(request.resumeSession ? ["--resume", request.resumeSession] : []),
    ...request.args,
    // List flags such as --allowedTools would swallow the prompt.
    "--",
  ];
  const prompt = defuseMentions(request.prompt);
  const launch = { command: request.program, warnings: [] };
  return canAttach(request)
    ? { ...launch, args: [...options, `${prompt} @"${request.file}"`] }
    : { ...launch, args: [...options, prompt], stdin: defuseMentions(request.text) };
}

export const claudeLauncher: Launcher = { kind: "launch", program: "claude", prepare };
