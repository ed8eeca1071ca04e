import { randomUUID } from "node:crypto";
import { BatonError, type Launcher } from "@baton-handoff/core";
import {
  type CommandLine,
  commandLauncher,
  type HostStart,
  hasFlag,
  parseObject,
  runHostProgram,
  textAt,
} from "@baton-handoff/core/kit";
import { currentSession } from "./state.js";

type Handoff = NonNullable<HostStart["handoff"]>;

/** Linux allows 128 KiB in one argument. Windows' `.cmd` wrappers end an argument at its first line break. */
const maxArgumentBytes = process.platform === "win32" ? 0 : 100_000;

/** In a terminal's prompt, `@name` tags that file. After a backslash it stays text. */
function defuseMentions(text: string): string {
  return text.replace(/(?<![\w\\])@/g, "\\@");
}

function mayEdit({ args, env }: HostStart): boolean {
  const allowsWrite = hasFlag(args, "--allow-tool") && args.some((arg) => /\bwrite\b/.test(arg));
  return (
    allowsWrite ||
    Boolean(env.COPILOT_ALLOW_ALL) ||
    hasFlag(args, "--allow-all", "--allow-all-tools", "--yolo")
  );
}

/** Makes a session that holds the handoff, without calling a model, and returns its id. */
async function importHandoff({ cwd, writeFile, runFirst }: HostStart, handoff: Handoff): Promise<string> {
  const now = new Date().toISOString();
  const records = [
    { type: "session", version: 1, externalId: randomUUID(), createdAt: now },
    {
      type: "message",
      id: "1",
      role: "user",
      timestamp: now,
      content: [{ type: "text", text: handoff.text }],
    },
  ];
  const file = writeFile("handoff.jsonl", records.map((record) => `${JSON.stringify(record)}\n`).join(""));
  const name = `--name=${handoff.title.slice(0, 80)}`;
  const output = await runFirst([
    "sessions",
    "import",
    "--output",
    "json",
    "--working-directory",
    cwd,
    name,
    file,
  ]);
  const id = textAt(parseObject(output), "sessionId");
  if (!id) throw new BatonError("host", "copilot sessions import gave no session.");
  return id;
}

/** The message for `-i`, which is the only way to add to a session that a terminal opens. */
function inArgument({ handoff, message, prompt }: HostStart): string | undefined {
  if (!handoff || !message) return prompt;
  const fits = Buffer.byteLength(message) <= maxArgumentBytes;
  return defuseMentions(fits ? message : `${prompt} Read it first, in ${handoff.file}`);
}

async function commandLine(start: HostStart): Promise<CommandLine> {
  const { args, handoff, headless, resumeSession } = start;
  const choosesOwn = hasFlag(args, "--resume", "-r", "--continue", "--session-id");
  const warnings: string[] = [];
  if (handoff && !headless && !resumeSession && !choosesOwn) {
    try {
      const sessionId = await importHandoff(start, handoff);
      return {
        args: [...args, `--resume=${sessionId}`, "-i", defuseMentions(start.prompt ?? "")],
        sessionId,
      };
    } catch (error) {
      if (!(error instanceof BatonError)) throw error;
      warnings.push(`${error.message} The handoff is in the prompt instead.`);
    }
  }
  const sessionId = resumeSession || choosesOwn ? undefined : randomUUID();
  const session = resumeSession
    ? [`--resume=${resumeSession}`]
    : sessionId
      ? ["--session-id", sessionId]
      : [];
  if (!headless) {
    const message = inArgument(start);
    return { args: [...args, ...session, ...(message ? ["-i", message] : [])], sessionId, warnings };
  }
  if (!mayEdit(start)) {
    warnings.push(
      "Headless, Copilot CLI will not be able to edit files. To allow edits, add: -- --allow-tool=write",
    );
  }
  // With `-p`, stdin would be ignored.
  return { args: [...args, ...session], stdin: start.message ?? "", sessionId, warnings };
}

export const launcher: Launcher = commandLauncher({
  program: "copilot",
  commandLine,
  currentSession,
  check: async (request) => void (await runHostProgram(request, ["--version"])),
});
