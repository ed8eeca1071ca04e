import {
  asNumber,
  asObjects,
  asText,
  type Json,
  patchEvents,
  pathFrom,
  type Recorder,
} from "@baton-handoff/core/kit";
import { patchDirectory } from "./patches.js";
import { commandLine, exited, type ShellResult } from "./shell.js";

interface Process {
  callId: string;
  command: string;
  directory: string;
  output: string;
}

const maxOutputOfProcess = 64 * 1024;

/** Keeps the start and the end of a process's output, cut at line ends. */
function gather(earlier: string, later: string): string {
  const output = earlier + later;
  if (output.length <= 2 * maxOutputOfProcess) return output;
  const head = output.slice(0, output.lastIndexOf("\n", maxOutputOfProcess) + 1);
  const tail = output.indexOf("\n", output.length - maxOutputOfProcess);
  return `${head}[... cut ...]${tail < 0 ? "" : output.slice(tail)}`;
}

/** Follows shell commands, including those whose exit comes with a later call. */
export class Commands {
  /** The directory of the turn. */
  cwd = "";
  private readonly running = new Map<string, Process>();
  private readonly to: Recorder;

  constructor(to: Recorder) {
    this.to = to;
  }

  /** Takes a command's result. `directory` may be relative to the turn's, or empty. */
  ran(callId: string, command: string, directory: string, result: ShellResult): void {
    const { outcome, exitCode, output, process } = result;
    const patched = patchDirectory(command);
    if (patched === undefined) {
      if (process) this.running.set(process, { callId, command, directory, output });
      const cwd = pathFrom(this.cwd, directory) || this.cwd || undefined;
      if (command) this.to.emit({ type: "command", command, outcome, exitCode, output, cwd });
    } else if (outcome === "passed" || output.includes("Success. Updated the following")) {
      for (const event of patchEvents(command, this.pathIn(directory, patched))) this.to.emit(event);
    }
  }

  /** Takes what `write_stdin` saw of a process. Returns the id of the call that started it, once it has ended. */
  polled(id: string, result: ShellResult): string | undefined {
    const process = this.running.get(id);
    if (!process) return undefined;
    process.output = gather(process.output, result.output);
    if (
      result.outcome === "running" ||
      /^(?:write_stdin failed: (?!unknown process)|aborted)/i.test(result.output)
    )
      return undefined;
    this.running.delete(id);
    this.ran(process.callId, process.command, process.directory, exited(result.exitCode, process.output));
    return process.callId;
  }

  isRunning(processId: string): boolean {
    return this.running.has(processId);
  }

  /** Takes Codex's own record of a command that ended. */
  ended(item: Json, directory: string): ShellResult {
    // The command keeps the spelling that it was announced with, so that this event ends that one.
    const command = this.running.get(asText(item.process_id))?.command ?? commandLine(item.command);
    this.running.delete(asText(item.process_id));
    const output = asText(item.aggregated_output) || asText(item.stdout) + asText(item.stderr);
    const result: ShellResult =
      item.status === "declined"
        ? { outcome: "declined", output: "" }
        : exited(asNumber(item.exit_code), output);
    this.ran("", command, directory, result);
    for (const part of result.outcome === "passed" ? asObjects(item.parsed_cmd) : []) {
      const path = part.type === "read" ? asText(part.path) : "";
      if (path) this.to.emit({ type: "file", action: "read", path: this.pathIn(directory, path) });
    }
    return result;
  }

  private pathIn(directory: string, path: string): string {
    const base = directory === this.cwd ? "" : directory;
    return pathFrom(base, path) || base;
  }
}
