import { asObjects, asText, patchEvents, type Recorder } from "@baton-handoff/core/internal/kit";
import type { Commands } from "./commands.js";
import { parseScript, type Script } from "./script.js";
import { parseJsonResult, type ShellResult } from "./shell.js";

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
/** Tools whose calls the script's own text gives away. */
const parsedTools = /^(?:exec_command|shell_command|write_stdin|apply_patch|update_plan)$/;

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
    const hasCommands = this.recordCommands(cell, script, outcome === "failed");
    const tools = Array.from(source.matchAll(/\btools\.(\w+)\(/g), ([, name = ""]) => name);
    const isTold = (name: string): boolean =>
      parsedTools.test(name) || reported.has(name.replace(/^mcp__.*/, "mcp"));
    // A command that the script computes is not in its text.
    const hidesCommand = tools.includes("exec_command") && !hasCommands && reported.size === 0;
    const explained = tools.length > 0 && tools.every(isTold) && !hidesCommand;
    this.to.call(callId, "exec", { script: source });
    this.to.result(callId, { text: printed.join("\n"), outcome, details: { explained } });
  }

  /** False when the script names no command. */
  private recordCommands(
    { callId, source, reported, printed }: Cell,
    script: Script,
    failed: boolean,
  ): boolean {
    const { commands, directories } = script;
    const polled = /\bsession_id["']?\s*:\s*(\d+)/.exec(source)?.[1];
    if (!polled && commands.every((command) => reported.has(command))) return commands.length > 0;
    const inJson = printed.flatMap((text) => parseJsonResult(text) ?? []);
    if (polled && commands.length === 0) {
      this.commands.polled(polled, inJson[0] ?? { outcome: "running", output: printed.join("\n") });
      return false;
    }
    const outcome = failed && /\brejected\b/i.test(printed.join("\n")) ? "declined" : "unknown";
    const directory = (index: number): string =>
      directories[
        directories.length === commands.length ? index : new Set(directories).size === 1 ? 0 : -1
      ] ?? "";
    // A script prints what it likes, so results are matched to commands only when each has one.
    const asPrinted = printed.map((output): ShellResult => ({ outcome, output }));
    const results = [inJson, failed ? [] : asPrinted].find(({ length }) => length === commands.length);
    if (results) {
      commands.forEach((command, index) => {
        if (!reported.has(command))
          this.commands.ran(callId, command, directory(index), results[index] as ShellResult);
      });
      return true;
    }
    // A script that failed is known to have reached only its first command.
    const untold = commands.filter((command) => !reported.has(command)).slice(0, failed ? 1 : undefined);
    const output = outcome === "declined" ? "" : printed.join("\n");
    for (const command of output ? [untold.join("\n")] : untold) {
      this.commands.ran(callId, command, directory(0), { outcome, output });
    }
    return true;
  }
}
