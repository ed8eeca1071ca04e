import type { ChildProcess } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { constants } from "node:os";
import { setTimeout as pause } from "node:timers/promises";
import type { Host, HostExit, Launch, Launcher, SessionInfo, StartRequest } from "@baton-handoff/core";
import { labelOf } from "@baton-handoff/core/internal/adapter";
import { readSettings } from "@baton-handoff/core/internal/store/settings";
import {
  BatonError,
  findProgram,
  messageOf,
  spawnProgram,
  systemCode,
} from "@baton-handoff/core/internal/system";
import { adapterNamed, type Context } from "../context.js";
import { relayOutput } from "./output.js";
import { SessionTracker } from "./own-session.js";
import { endProcesses, signalForeground, withLaunchId } from "./processes.js";
import { saveTerminal } from "./terminal.js";

export interface StartOptions {
  host: string;
  /** What `pass` returned. Without it, the host starts with no handoff. */
  launch?: Launch;
  /** Run the host without its interface. Otherwise it takes over this process's terminal. */
  headless?: boolean;
  /** Where a headless host's output goes. Default: to this process's stdout and stderr. */
  output?: "inherit" | "stderr" | "ignore";
  /** Without `launch`: the first message. */
  prompt?: string;
  /** Without `launch`: for the host's command line. Default: the `args` setting. */
  args?: readonly string[];
}

export interface Exited extends HostExit {
  /** What a shell would report: the exit code, or 128 plus the number of the signal. */
  status: number;
  /** In a run, the end of what a headless host wrote to standard output. */
  stdout?: string;
}

export interface RunningHost {
  pid: number;
  warnings: string[];
  /** Resolves when the host has exited and the terminal is as it was. It never rejects. */
  exited: Promise<Exited>;
  /** The session that the host works in, once it has recorded one. */
  session(): Promise<SessionInfo | undefined>;
  /** Passes a signal on to the host. Its daemons and detached jobs do not get it. */
  signal(signal: NodeJS.Signals): Promise<void>;
  /** Ends the host and everything that it started. After its exit, ends what it left running. */
  stop(): Promise<Exited>;
}

/** What a run adds to a start. */
interface Supervision {
  /** Marks the host's processes, so that a later run can end them if this one is killed. */
  launchId: string;
  /** The ids of the sessions that belong to other runs. */
  taken(): string[];
}

export type LaunchingHost = Host & { deliver: Launcher };

export function launchingHost(context: Context, name: string): LaunchingHost {
  const adapters = context.adapters.filter(({ deliver }) => deliver?.kind === "launch");
  return adapterNamed({ ...context, adapters }, name, "deliver") as LaunchingHost;
}

type StartChoices = Pick<StartOptions, "headless" | "prompt" | "args"> &
  Pick<StartRequest, "supervised" | "resumeSession" | "resumePath">;

/** Throws when the host is not installed. */
export function startRequest(context: Context, host: LaunchingHost, choices: StartChoices): StartRequest {
  const { cwd, env } = context;
  const program = findProgram(host.deliver.program, env);
  if (!program) {
    throw new BatonError("host", `${labelOf(host)} is not installed (no ${host.deliver.program} on PATH).`);
  }
  const args = choices.args ?? readSettings(env).args[host.name] ?? [];
  return { ...choices, cwd, env, program, args, headless: choices.headless ?? false };
}

/** The command line that starts a host with no handoff. */
export async function prepareStart(
  context: Context,
  host: LaunchingHost,
  choices: StartChoices,
): Promise<Launch> {
  if (!host.deliver.start) {
    throw new BatonError("usage", `${labelOf(host)} can be started only with a handoff.`);
  }
  if (choices.headless && !choices.prompt?.trim())
    throw new BatonError("usage", "A headless host needs a prompt.");
  const launch = await host.deliver.start(startRequest(context, host, choices));
  return { ...launch, cwd: launch.cwd ?? context.cwd };
}

function cannotStart(launch: Launch, cause: unknown): BatonError {
  const causes: Record<string, string> = {
    ENOENT: "the program, its interpreter or the directory to start it in is missing",
    EACCES: "permission was denied",
    E2BIG: "its command line is too long",
  };
  const reason = causes[systemCode(cause) ?? ""] ?? messageOf(cause);
  return new BatonError("host", `Cannot start ${launch.command}: ${reason}.`, { cause });
}

export function removeTemporary({ temporary = [] }: Launch): void {
  for (const path of temporary) rmSync(path, { recursive: true, force: true });
}

async function awaitExit(child: ChildProcess): Promise<Pick<Exited, "code" | "status">> {
  const closed = new Promise((resolve) => child.once("close", resolve));
  const [code, signal] = await new Promise<[number | null, NodeJS.Signals | null]>((resolve) =>
    child.once("exit", (...end) => resolve(end)),
  );
  // A job that the host left running may hold the pipe open.
  await Promise.race([closed, pause(250, undefined, { ref: false })]);
  return { code, status: code ?? 128 + (signal ? constants.signals[signal] : 0) };
}

/** Starts a host, and resolves once its process runs. It handles no signals: those are the caller's. */
export async function startHost(
  context: Context,
  options: StartOptions,
  supervision?: Supervision,
): Promise<RunningHost> {
  const { headless = false, output = "inherit", prompt, args } = options;
  const { launchId = randomUUID(), taken } = supervision ?? {};
  const host = launchingHost(context, options.host);
  const launch = options.launch ?? (await prepareStart(context, host, { headless, prompt, args }));
  const cwd = launch.cwd ?? context.cwd;
  // Some hosts take their directory from PWD.
  const env = withLaunchId({ ...context.env, ...launch.env, PWD: cwd }, launchId);
  const input = launch.stdin !== undefined ? "pipe" : headless ? "ignore" : "inherit";
  // A run reports why a host failed, which some say only on standard output.
  const answers = supervision ? "pipe" : output === "stderr" ? 2 : output;
  const restoreTerminal = headless ? undefined : saveTerminal();

  let child: ChildProcess;
  const pid = (): number | undefined =>
    child.exitCode === null && child.signalCode === null ? child.pid : undefined;
  const { deliver: launcher, sessions } = host;
  const tracker =
    sessions &&
    (await SessionTracker.begin({
      cwd,
      env,
      launcher,
      sessions,
      headless,
      pid,
      taken,
      sessionId: launch.sessionId,
      stderr: () => stderr.start,
    }));
  try {
    child = spawnProgram(launch.command, launch.args, {
      cwd,
      env,
      stdio: headless ? [input, answers, "pipe"] : [input, "inherit", "inherit"],
    });
    await once(child, "spawn");
  } catch (cause) {
    removeTemporary(launch);
    throw cannotStart(launch, cause);
  }
  // A host that refuses its arguments exits without reading, and its own message says why.
  child.stdin?.on("error", () => undefined).end(launch.stdin);
  const errors = output === "ignore" ? undefined : "stderr";
  const stderr = relayOutput(child.stderr, errors);
  const stdout = relayOutput(child.stdout, output === "inherit" ? "stdout" : errors);

  let stopping: Promise<void> | undefined;
  const exited = awaitExit(child).then(async (exit) => {
    // A wrapper exits before the program that it ran, which may write to the terminal until it ends.
    await stopping;
    if (stopping || exit.status !== 0) restoreTerminal?.();
    removeTemporary(launch);
    return { ...exit, ...(child.stdout && { stdout: stdout.finish() }), stderr: stderr.finish() };
  });
  return {
    pid: child.pid as number,
    warnings: options.launch ? [] : launch.warnings,
    exited,
    session: async () => tracker?.current(),
    async signal(signal) {
      const running = pid();
      if (running) await signalForeground(running, signal);
    },
    async stop() {
      stopping ??= endProcesses({ pid: pid(), launchId }, process.pid);
      await stopping;
      return exited;
    },
  };
}
