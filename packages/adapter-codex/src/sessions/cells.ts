import type { SessionEvent } from "@baton-handoff/core";
import { asObjects, asText, contentText, patchEvents } from "@baton-handoff/core/internal/kit";
import type { Commands } from "./commands.js";
import { parseScript } from "./script.js";
import { parseJsonResult, type ShellResult } from "./shell.js";

interface Cell {
  source: string;
  /** The commands, and `apply_patch`, that have had an item since the cell began. */
  reported: Set<string>;
}

/** In code mode a call is a script. This emits what the script did that no item of Codex's own records. */
export class Cells {
  private readonly open = new Map<string, Cell>();
  private readonly commands: Commands;
  private readonly emit: (event: SessionEvent) => void;

  constructor(commands: Commands, emit: (event: SessionEvent) => void) {
    this.commands = commands;
    this.emit = emit;
  }

  start(id: string, source: string): void {
    this.open.set(id, { source, reported: new Set() });
  }

  reported(command: string): void {
    for (const cell of this.open.values()) cell.reported.add(command);
  }

  finish(id: string, output: unknown, paginated: boolean): void {
    const cell = this.open.get(id);
    if (!cell) return;
    this.open.delete(id);
    const script = parseScript(cell.source);
    const text = contentText(output);
    const failed = text.startsWith("Script failed");
    if (script.tasks && !failed) this.emit({ type: "tasks", tasks: script.tasks });
    if (!paginated && text.startsWith("Script completed") && !cell.reported.has("apply_patch")) {
      for (const event of script.patches.flatMap((patch) => patchEvents(patch))) this.emit(event);
    }

    const polled = /\bsession_id["']?\s*:\s*(\d+)/.exec(cell.source)?.[1];
    if (!polled && script.commands.every((command) => cell.reported.has(command))) return;
    const printed = asObjects(output).flatMap((block) => parseJsonResult(asText(block.text)) ?? []);
    if (polled && script.commands.length === 0 && printed[0]) this.commands.polled(polled, printed[0]);
    // A script prints what it likes, so results are matched to commands only when each has one.
    const results = printed.length === script.commands.length ? printed : [];
    const declined = failed && /\brejected\b/i.test(text);
    for (const [index, command] of script.commands.entries()) {
      if (cell.reported.has(command)) continue;
      const result: ShellResult = results[index] ?? {
        outcome: declined ? "declined" : "unknown",
        output: "",
      };
      this.commands.ran(id, command, "", result);
      if (failed) break;
    }
  }

  abandon(): void {
    for (const id of this.open.keys()) this.finish(id, "Script failed", true);
  }
}
