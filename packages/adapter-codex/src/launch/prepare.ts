import { BatonError, type Launch, type LaunchRequest, type StartRequest } from "@baton-handoff/core";
import { hasFlag } from "@baton-handoff/core/kit";
import { isLoaded, joinDaemon, readGoal, startPrivateServer, withServer } from "../app-server/index.js";
import { describeReadOnly } from "./check.js";
import { defuseMentions } from "./defuse.js";
import { appendToThread, seedThread } from "./seed.js";

/** Linux allows 128 KiB in one argument. Windows' `.cmd` wrappers end an argument at its first line break. */
const maxArgumentBytes = process.platform === "win32" ? 0 : 100_000;

/** The thread to open, and whether it is open already in the daemon, which alone may then write to it. */
interface Target {
  open: ["fork" | "resume", string];
  inDaemon?: boolean;
}

function launchWith(request: StartRequest, target: Target | undefined, prompt: string | undefined): Launch {
  const [subcommand, ...thread] = target?.open ?? [];
  const verb = subcommand ? [subcommand] : [];
  const daemon = target?.inDaemon ? ["--remote", "unix://"] : [];
  // In the daemon, a thread's jobs and its Goal would go on after the terminal has been ended.
  const isAlone =
    request.supervised && !target?.inDaemon && !hasFlag(request.args, "--no-daemon", "--remote");
  // `exec` takes flags such as --sandbox only before its subcommand.
  const options = request.headless
    ? ["exec", ...daemon, ...request.args, ...verb]
    : [...verb, ...(isAlone ? ["--no-daemon"] : []), ...request.args];
  // Without `--`, a list flag such as --image would swallow the rest.
  const args = [...options, "--", ...thread];
  const launch = {
    command: request.program,
    sessionId: subcommand === "resume" ? thread[0] : undefined,
    warnings: request.supervised && request.headless ? describeReadOnly(request) : [],
  };
  // `exec` waits for stdin to end even when the prompt is an argument.
  return request.headless
    ? { ...launch, args: [...args, "-"], stdin: prompt }
    : { ...launch, args: prompt === undefined ? args : [...args, prompt] };
}

function launchInline(request: LaunchRequest, target: Target | undefined, reason: string): Launch {
  const prompt = defuseMentions(request.prompt);
  const text = defuseMentions(request.text);
  const key = text === request.text ? "" : " In it, read ＄ and ＠ as the ordinary dollar and at signs.";
  const fits = request.headless || Buffer.byteLength(text) <= maxArgumentBytes;
  const launch = fits
    ? launchWith(request, target, `${text}\n\n${prompt}${key}`)
    : launchWith(request, target, `${prompt} Read it first, in ${defuseMentions(request.file)}`);
  const route = fits ? "is in the prompt" : `is left for Codex to read from ${request.file}`;
  return { ...launch, warnings: [`${reason} The handoff ${route} instead.`] };
}

/** `fork` takes its sandbox from the user's settings, where `resume` would keep the one that the seed got. */
async function launchNew(request: LaunchRequest): Promise<Launch> {
  try {
    return launchWith(request, { open: ["fork", await seedThread(request)] }, defuseMentions(request.prompt));
  } catch (error) {
    if (!(error instanceof BatonError)) throw error;
    return launchInline(request, undefined, error.message);
  }
}

/** The daemon holds a thread for a while after its terminal has quit. */
async function isInDaemon(request: StartRequest, threadId: string): Promise<boolean> {
  const daemon = await joinDaemon(request);
  return daemon !== undefined && withServer(daemon, (server) => isLoaded(server, threadId));
}

async function launchBack(request: LaunchRequest, threadId: string): Promise<Launch> {
  const target: Target = { open: ["resume", threadId] };
  try {
    target.inDaemon = await isInDaemon(request, threadId);
    const holder = target.inDaemon ? await joinDaemon(request) : undefined;
    await withServer(holder ?? (await startPrivateServer(request)), async (server) => {
      if ((await readGoal(server, threadId)) === "active") {
        throw new BatonError("host", "The thread has an active Goal, which loading it would set going.");
      }
      await appendToThread(server, threadId, request.text);
    });
    return launchWith(request, target, defuseMentions(request.prompt));
  } catch (error) {
    if (!(error instanceof BatonError)) throw error;
    return launchInline(request, target, error.message);
  }
}

export async function prepareStart(request: StartRequest): Promise<Launch> {
  const { resumeSession, prompt } = request;
  if (!resumeSession) return launchWith(request, undefined, prompt);
  const inDaemon = await isInDaemon(request, resumeSession).catch(() => false);
  return launchWith(request, { open: ["resume", resumeSession], inDaemon }, prompt);
}

/** Puts the handoff in a thread, where nothing in it is expanded, or failing that in the prompt, defused. */
export async function prepareLaunch(request: LaunchRequest): Promise<Launch> {
  const { resumeSession, args } = request;
  if (args.some((arg) => /^--(remote|cloud)(=|$)/.test(arg))) {
    const target: Target | undefined = resumeSession ? { open: ["resume", resumeSession] } : undefined;
    return launchInline(request, target, "A remote Codex cannot open a thread that is made here.");
  }
  return resumeSession ? launchBack(request, resumeSession) : launchNew(request);
}
