import type { CommandOutcome } from "@baton-handoff/core";
import { asObjects, asText, patchEvents, type Recorder } from "@baton-handoff/core/kit";
import type { Commands } from "./commands.js";
import { parseScript, type Script } from "./script.js";
import { exited, parseJsonResult, type ShellResult } from "./shell.js";

interface Cell {
  callId: string;
  source: string;
  /** The commands, and the other tools, that have had an item since the cell began. */
  reported: Set<string>;
  /** What it has printed so far. */
  printed: string[];
}

const heading =
  /^Script (?:completed|failed|running|terminated)[^\n]*\n(?:Wall time[^\n]*\n)?(?:Output:\n?)?/;
// Tools whose calls the script's own text gives away.
const shellTools = /^(?:exec_command|shell_command|write_stdin)$/;
const otherParsedTools = /^(?:apply_patch|update_plan)$/;
const printedStatus = /^(?:session(?:_id)?|(exit)(?:_code)?)\s?[=: ]\s?(-?\d+)$/i;

function directoryOf({ commands, directories }: Script, index: number): string {
  if (directories.length === commands.length) return directories[index] ?? "";
  return new Set(directories).size === 1 ? (directories[0] ?? "") : "";
}

/** A script prints what it likes, so results are matched to its commands only when each has one. */
function resultsIn(
  printed: string[],
  source: string,
  count: number,
  otherwise: CommandOutcome,
): ShellResult[] | undefined {
  const inJson = printed.flatMap((text) => parseJsonResult(text) ?? []);
  if (inJson.length === count) return inJson;
  if (count > 1)
    return printed.length === count ? printed.map((output) => ({ outcome: otherwise, output })) : undefined;
  // After the output, many print the exit code, or the id of a process that goes on.
  const printsStatus = /\.(?:session_id|exit_code)\b/.test(source);
  const [, isExit, number] = (printsStatus && printedStatus.exec(printed.at(-1)?.trim() ?? "")) || [];
  const output = (number ? printed.slice(0, -1) : printed).join("\n");
  if (isExit) return [exited(Number(number), output)];
  if (number) return [{ outcome: "running", output, process: number }];
  return [{ outcome: /\.session_id\b/.test(source) ? "unknown" : otherwise, output }];
}

/** In code mode a call is a script. This records what the script did that no item of Codex's own records. */
export class Cells {
  /** By the id of the call whose output is awaited. */
  private readonly open = new Map<string, Cell>();
  /** By the id of the cell, those that went on after their call returned. */
  private readonly yielded = new Map<string, Cell>();
  private readonly commands: Commands;
  private readonly to: Recorder;

  constructor(commands: Commands, to: Recorder) {
    this.commands = commands;
    this.to = to;
  }

  start(callId: string, source: string): void {
    this.open.set(callId, { callId, source, reported: new Set(), printed: [] });
  }

  /** Takes a call of `wait`, whose output is the rest of the script's. False when there is no such script. */
  resume(callId: string, cellId: string): boolean {
    const cell = this.yielded.get(cellId);
    if (cell) this.open.set(callId, cell);
    return this.yielded.delete(cellId);
  }

  reported(commandOrTool: string): void {
    for (const cells of [this.open, this.yielded])
      for (const cell of cells.values()) cell.reported.add(commandOrTool);
  }

  finish(callId: string, output: unknown, paginated: boolean): void {
    const cell = this.open.get(callId);
    if (!cell) return;
    this.open.delete(callId);
    const [first = "", ...rest] =
      typeof output === "string" ? [output] : asObjects(output).map(({ text }) => asText(text));
    cell.printed = [...cell.printed.slice(-50), ...[first.replace(heading, "")].filter(Boolean), ...rest];
    const cellId = /^Script running with cell ID (\S+)/.exec(first)?.[1];
    if (cellId) this.yielded.set(cellId, cell);
    else if (first.startsWith("Script completed")) this.record(cell, "passed", paginated);
    else this.record(cell, first.startsWith("Script failed") ? "failed" : "unknown", paginated);
  }

  /** Records the scripts that never ended. */
  abandon(): void {
    for (const cells of [this.open, this.yielded]) {
      for (const cell of cells.values()) this.record(cell, "unknown", true);
      cells.clear();
    }
  }

  private record(cell: Cell, outcome: "passed" | "failed" | "unknown", paginated: boolean): void {
    const { callId, source, reported, printed } = cell;
    const script = parseScript(source);
    if (outcome === "passed") {
      if (script.tasks) this.to.emit({ type: "tasks", tasks: script.tasks });
      const patches = paginated || reported.has("apply_patch") ? [] : script.patches;
      for (const event of patches.flatMap((patch) => patchEvents(patch))) this.to.emit(event);
    }
    const isTold = this.recordCommands(cell, script, outcome === "failed");
    const tools = Array.from(source.matchAll(/\btools\.(\w+)\(/g), ([, name = ""]) => name);
    const explains = (name: string): boolean =>
      shellTools.test(name)
        ? isTold
        : otherParsedTools.test(name) || reported.has(name.replace(/^mcp__.*/, "mcp"));
    const explained = tools.length > 0 && tools.every(explains);
    this.to.call(callId, "exec", { script: source });
    this.to.result(callId, { text: printed.join("\n"), outcome, details: { explained } });
  }

  /** False when no event tells of the script's commands, as for one that it computes. */
  private recordCommands(
    { callId, source, reported, printed }: Cell,
    script: Script,
    failed: boolean,
  ): boolean {
    const { commands } = script;
    const polled = /\bsession_id["']?\s*:\s*(\d+)/.exec(source)?.[1];
    if (polled && commands.length === 0) {
      const isKnown = this.commands.isRunning(polled);
      const [result] = resultsIn(printed, source, 1, "running") ?? [];
      if (result) this.commands.polled(polled, result);
      return isKnown || reported.size > 0;
    }
    if (commands.every((command) => reported.has(command))) return reported.size > 0;
    const ran = (command: string, index: number, result: ShellResult): void => {
      if (!reported.has(command)) this.commands.ran(callId, command, directoryOf(script, index), result);
    };
    const results = failed ? undefined : resultsIn(printed, source, commands.length, "unknown");
    for (const [index, result] of results?.entries() ?? []) ran(commands[index] ?? "", index, result);
    if (results) return true;

    // A script that failed is known to have reached only its first command.
    const untold = commands.filter((command) => !reported.has(command)).slice(0, failed ? 1 : undefined);
    const output = printed.join("\n");
    const isDeclined = failed && /\brejected\b/i.test(output);
    ran(
      untold.join("\n"),
      0,
      isDeclined ? { outcome: "declined", output: "" } : { outcome: "unknown", output },
    );
    return true;
  }
}
