import { randomUUID } from "node:crypto";
import { realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import {
  BatonError,
  type HostExit,
  type Launcher,
  type Place,
  type SessionInfo,
  type StartRequest,
} from "@baton-handoff/core";
import {
  attachHandoff,
  type CommandLine,
  commandLauncher,
  failureEnding,
  flagValue,
  type HostStart,
  hasFlag,
  parseObject,
  readSideFile,
  runHostProgram,
  withinTest,
} from "@baton-handoff/core/kit";
import { folderOfProject, folderOfSession, geminiDirectory, projectFinder } from "./projects.js";
import { loadsQuickly } from "./resume.js";

/** Gemini CLI cuts an attached file at 2,000 lines, and a line at 2,000 characters. */
const fileLimits = { lines: 2000, lineLength: 2000, characters: Number.POSITIVE_INFINITY };

const untrusted =
  "Gemini CLI does not trust this folder, and will not run headless in it. Start it here once and trust the folder.";

/** The user's and the project's settings. They may have comments, so they are searched and not parsed. */
function settingsText({ cwd, env }: Place): string {
  return [geminiDirectory(env), join(cwd, ".gemini")]
    .map((folder) => readSideFile(join(folder, "settings.json")))
    .join("\n");
}

function isTrusted(start: StartRequest): boolean {
  const { args, cwd, env } = start;
  if (env.GEMINI_CLI_TRUST_WORKSPACE === "true" || hasFlag(args, "--skip-trust")) return true;
  if (/"folderTrust"\s*:\s*\{\s*"enabled"\s*:\s*false/.test(settingsText(start))) return true;
  const file = env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(geminiDirectory(env), "trustedFolders.json");
  const [nearest] = Object.entries(parseObject(readSideFile(file)) ?? {})
    .filter(([path, rule]) =>
      withinTest({ cwd, env, within: rule === "TRUST_PARENT" ? dirname(path) : path })(cwd),
    )
    .sort(([a], [b]) => b.length - a.length);
  return nearest !== undefined && nearest[1] !== "DO_NOT_TRUST";
}

function headlessWarnings(start: HostStart): string[] {
  const { args } = start;
  const mode =
    flagValue(args, "--approval-mode") ??
    /"defaultApprovalMode"\s*:\s*"(\w+)"/.exec(settingsText(start))?.[1];
  const mayEdit =
    mode === "auto_edit" || mode === "yolo" || hasFlag(args, "-y", "--yolo", "--allowed-tools", "--policy");
  return [
    !isTrusted(start) && untrusted,
    !mayEdit &&
      "Headless, Gemini CLI will not be able to edit files or run commands. To allow edits, add: -- --approval-mode auto_edit",
  ].filter((warning) => typeof warning === "string");
}

/** A file in the project's own folder is attached with no dialog. Any command registers a new project. */
async function ownFolder({ env, runFirst }: HostStart, cwd: string): Promise<string | undefined> {
  const find = (): string | undefined => folderOfProject(realpathSync(cwd), env);
  if (!find()) await runFirst(["--list-extensions"]).catch(() => "");
  return find();
}

async function firstMessage(
  start: HostStart,
  cwd: string,
): Promise<{ prompt?: string; included: string[]; warnings: string[] }> {
  const mayRace = Boolean(start.resumeSession && !start.headless);
  // Only an attachment holds a prompt back, so one without a handoff attaches its own text.
  const text = start.handoff?.text ?? (mayRace ? start.prompt : undefined);
  if (!text) return { prompt: start.prompt, included: [], warnings: [] };
  if (mayRace && !loadsQuickly(start.resumePath, cwd)) {
    if (start.supervised) {
      throw new BatonError(
        "host",
        "In a terminal it resumes a session here only once the user has answered a question.",
      );
    }
    // A file outside the workspace makes the prompt wait for the user.
    const warning =
      "Gemini CLI will ask whether to read Baton's message. Answer Yes once the session's history shows.";
    return { prompt: attachHandoff(start, text, fileLimits).prompt, included: [], warnings: [warning] };
  }
  const folder = await ownFolder(start, cwd);
  const { prompt, files } = attachHandoff(start, text, fileLimits, folder);
  return { prompt, included: folder ? [] : files.map((file) => dirname(file)), warnings: [] };
}

async function commandLine(start: HostStart): Promise<CommandLine> {
  const { args, headless, resumeSession, resumePath } = start;
  // A session can be resumed only from the directory that it began in.
  const cwd = (resumePath && projectFinder(start)(folderOfSession(resumePath))) || start.cwd;
  const { prompt, included, warnings } = await firstMessage(start, cwd);
  const choosesOwn = resumeSession || hasFlag(args, "--resume", "-r", "--session-id", "--session-file");
  // Trusting a folder restarts the CLI, which then refuses an id that it has used.
  const sessionId =
    !choosesOwn && (headless || (start.supervised && isTrusted(start))) ? randomUUID() : undefined;
  return {
    args: [
      ...args,
      ...(resumeSession ? ["--resume", resumeSession] : []),
      ...(sessionId ? ["--session-id", sessionId] : []),
      ...included.map((folder) => `--include-directories=${folder}`),
      ...(prompt && !headless ? [`--prompt-interactive=${prompt}`] : []),
    ],
    stdin: headless ? (prompt ?? "") : undefined,
    cwd,
    sessionId,
    warnings: headless ? headlessWarnings(start) : warnings,
  };
}

/** A headless run writes no error to its session, and names the error's class on stderr. */
function readExit({ code, stderr }: HostExit): Pick<SessionInfo, "ending" | "resetsAt"> | undefined {
  const [, kind, message = ""] =
    [...stderr.matchAll(/\b(Terminal|Retryable)QuotaError: (.*(?:\nSuggested retry.*)?)/g)].at(-1) ?? [];
  if (code === 0 || !kind) return undefined;
  return kind === "Terminal"
    ? failureEnding({ message, isLimit: true, at: Date.now() })
    : { ending: "error" };
}

async function check(request: StartRequest): Promise<void> {
  if (request.headless && !isTrusted(request)) throw new BatonError("host", untrusted);
  await runHostProgram(request, ["--version"]);
}

export const launcher: Launcher = commandLauncher({ program: "gemini", commandLine, check, readExit });
