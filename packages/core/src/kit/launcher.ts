import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Launch, Launcher, LaunchRequest, StartRequest } from "../adapter/index.js";
import { safeLine } from "../redaction/safe-line.js";
import { BatonError, fileError, runProgram, tempDirectory } from "../system/index.js";

/** One start of a host, with or without a handoff. */
export interface HostStart extends StartRequest {
  /** Absent when the host starts with none. `prompt` is then the user's own, if there is one. */
  handoff?: {
    id: string;
    title: string;
    /** It must reach the first model request whole, with nothing in it expanded. */
    text: string;
    /** A private file that holds `text`. Its folder holds other files too. */
    file: string;
  };
  /** The handoff's text and then the prompt, for a host that expands nothing in a message. */
  message?: string;
  /**
   * Writes a private file that lasts until the host exits, and returns its path. It is put in a new
   * folder of its own, below `parent` or else the temp directory.
   */
  writeFile(name: string, content: string, parent?: string): string;
  /** Runs the host's program first, as for an import. Returns its stdout, and throws if it fails. */
  runFirst(args: readonly string[]): Promise<string>;
}

/** The host's whole command line, the user's own `args` included. */
export interface CommandLine extends Omit<Launch, "command" | "warnings" | "temporary"> {
  warnings?: string[];
}

export interface LauncherDefinition
  extends Pick<Launcher, "program" | "check" | "currentSession" | "readExit"> {
  commandLine(start: HostStart): CommandLine | Promise<CommandLine>;
}

/** Whether the arguments hold one of these flags, alone or as `--flag=value`. */
export function hasFlag(args: readonly string[], ...flags: string[]): boolean {
  return args.some((arg) => flags.some((flag) => arg === flag || arg.startsWith(`${flag}=`)));
}

/** The value last given to one of these flags, as `--flag value` or `--flag=value`. */
export function flagValue(args: readonly string[], ...flags: string[]): string | undefined {
  const index = args.findLastIndex((arg) => hasFlag([arg], ...flags));
  const arg = args[index];
  if (arg === undefined) return undefined;
  return flags.includes(arg) ? args[index + 1] : arg.slice(arg.indexOf("=") + 1);
}

/** Runs the host's program to its end. Returns its stdout, and throws if it fails. */
export async function runHostProgram(request: StartRequest, args: readonly string[]): Promise<string> {
  const { program, cwd, env } = request;
  const { status, stdout, stderr } = await runProgram(program, args, { cwd, env: { ...env, PWD: cwd } });
  if (status === 0) return stdout;
  const lines = (stderr.trim() || stdout.trim()).split("\n");
  const complaint = lines.find((line) => /^\w*error\b/i.test(line)) ?? lines.at(-1);
  const cause = status === null ? "it did not finish" : safeLine(complaint || `exit ${status}`);
  throw new BatonError("host", `${program} ${args[0] ?? ""} failed: ${cause}`);
}

async function launch(
  { commandLine }: LauncherDefinition,
  request: StartRequest,
  handoff?: HostStart["handoff"],
): Promise<Launch> {
  const temporary: string[] = [];
  function writeFile(name: string, content: string, parent = tempDirectory(request.env)): string {
    try {
      mkdirSync(parent, { recursive: true });
      const folder = mkdtempSync(join(parent, "baton-"));
      temporary.push(folder);
      writeFileSync(join(folder, name), content, { mode: 0o600 });
      return join(folder, name);
    } catch (cause) {
      throw fileError("write", parent, cause);
    }
  }
  const line = await commandLine({
    ...request,
    handoff,
    message: handoff ? `${handoff.text}\n\n${request.prompt}` : request.prompt,
    writeFile,
    runFirst: (args) => runHostProgram(request, args),
  });
  return {
    command: request.program,
    ...line,
    sessionId: line.sessionId ?? request.resumeSession,
    warnings: line.warnings ?? [],
    ...(temporary.length > 0 && { temporary }),
  };
}

/** A launcher made from one function, which serves a start with a handoff and one without. */
export function commandLauncher(definition: LauncherDefinition): Launcher {
  const { commandLine: _, ...rest } = definition;
  return {
    kind: "launch",
    ...rest,
    prepare: ({ id, handoff, text, file, ...request }: LaunchRequest) =>
      launch(definition, request, { id, title: handoff.title, text, file }),
    start: (request) => launch(definition, request),
  };
}
