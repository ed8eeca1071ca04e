import type { SessionEvent } from "@baton-handoff/core";
import {
  asObject,
  asObjects,
  asText,
  asTexts,
  contentText,
  type Json,
  parseObject,
  patchEvents,
  taskStatus,
} from "@baton-handoff/core/internal/kit";
import { Cells } from "./cells.js";
import { Commands } from "./commands.js";
import { changeEvents, declinedEvents } from "./patches.js";
import type { Entry } from "./records.js";
import { commandLine, parseResult } from "./shell.js";

interface Call {
  name: string;
  args: Json;
  /** A free-form tool's input. */
  input: string;
}

const shellTools = new Set(["shell", "shell_command", "exec_command", "local_shell", "container.exec"]);
const outputStart =
  /"type":"function_call_output",(?:"id":"[^"]*",)?"call_id":"([^"]+)","output":"(.*?)Output:/;
const succeeded = /(?:Exit code:|Process exited with code) 0\\n/;
const printsFile = /^(?:cat|nl|head|tail|sed -n) [^|&;<>`$\n]*$/;

function callOf({ kind, body }: Entry): Call {
  if (kind === "local_shell_call") return { name: "local_shell", args: asObject(body.action), input: "" };
  const input = asText(body.arguments ?? body.input);
  const args = (input.startsWith("{") && parseObject(input)) || asObject(body.arguments);
  return { name: asText(body.name), args, input: asText(args.input) || input };
}

function commandOf({ name, args }: Call): string {
  return shellTools.has(name) ? commandLine(args.cmd ?? args.command) : "";
}

function* answerEvents({ args }: Call, output: string): Generator<SessionEvent> {
  const answers = asObject(parseObject(output)?.answers);
  for (const { id, question } of asObjects(args.questions)) {
    const parts = asTexts(asObject(answers[asText(id)]).answers).map((part) =>
      part.replace(/^user_note: /, ""),
    );
    if (parts.length > 0)
      yield { type: "user", text: parts.join("\n"), via: "answer", about: asText(question) };
  }
}

/** Emits what one agent's tool calls did, once, though Codex may record it as an output and as an item. */
export class Tools {
  /** The session's directory. */
  cwd: string | undefined;
  private readonly waiting = new Map<string, Call>();
  /** The latest calls that have been emitted. */
  private readonly settled: string[] = [];
  private readonly commands: Commands;
  private readonly cells: Cells;
  private readonly emit: (event: SessionEvent) => void;

  constructor(emit: (event: SessionEvent) => void) {
    this.emit = emit;
    this.commands = new Commands(emit);
    this.cells = new Cells(this.commands, emit);
  }

  take(entry: Entry, paginated: boolean): void {
    const { kind, body } = entry;
    const id = asText(body.call_id ?? body.id);
    switch (kind) {
      case "function_call":
      case "custom_tool_call":
      case "local_shell_call":
        this.start(id, callOf(entry));
        break;
      case "function_call_output":
      case "custom_tool_call_output":
        this.finish(id, body.output, paginated);
        break;
      case "CommandExecution":
      case "exec_command_end":
        if (body.source === "unified_exec_interaction") break;
        this.cells.reported(commandLine(body.command));
        this.takeItem(id, (directory) => this.commands.ended(body, directory));
        break;
      case "FileChange":
      case "patch_apply_end":
        this.cells.reported("apply_patch");
        this.takeItem(id, () => {
          if (body.status === "declined") this.emitAll(declinedEvents(changeEvents(body.changes)));
          else if (body.success ?? body.status === "completed") this.emitAll(changeEvents(body.changes));
        });
    }
  }

  /**
   * Stands in for the record of an output that is not needed: one that an item has already given, or a file
   * that was printed. Such records hold most of a rollout's bytes. Undefined when the line has to be parsed.
   */
  skim(start: string): Json | undefined {
    const [, id, opening = ""] = outputStart.exec(start) ?? [];
    if (!id) return undefined;
    const call = this.waiting.get(id);
    const isSpare = call
      ? printsFile.test(commandOf(call)) && succeeded.test(opening)
      : this.settled.includes(id);
    return isSpare
      ? { type: "function_call_output", call_id: id, output: "Exit code: 0\nOutput:\n" }
      : undefined;
  }

  /** Emits the calls that never got a result. */
  abandon(): void {
    for (const [id, call] of this.waiting) {
      this.commands.ran(id, commandOf(call), "", { outcome: "unknown", output: "" });
      const questions = call.name === "request_user_input" ? asObjects(call.args.questions) : [];
      for (const { question } of questions) this.emit({ type: "agent", text: asText(question) });
    }
    this.waiting.clear();
    this.cells.abandon();
  }

  private start(id: string, call: Call): void {
    if (call.name === "exec") this.cells.start(id, call.input);
    else this.waiting.set(id, call);
  }

  private takeItem(id: string, emit: (directory: string) => void): void {
    if (id && this.settled.includes(id)) return;
    emit(this.directoryOf(this.waiting.get(id)));
    this.waiting.delete(id);
    this.settle(id);
  }

  private finish(id: string, output: unknown, paginated: boolean): void {
    this.cells.finish(id, output, paginated);
    const call = this.waiting.get(id);
    if (!call) return;
    this.waiting.delete(id);
    const text = contentText(asObject(output).content ?? output);
    if (shellTools.has(call.name)) {
      const result = parseResult(text);
      this.commands.ran(id, commandOf(call), this.directoryOf(call), result);
      if (result.outcome !== "running" && result.outcome !== "unknown") this.settle(id);
    } else if (call.name === "write_stdin") {
      this.settle(this.commands.polled(JSON.stringify(call.args.session_id), parseResult(text)));
    } else if (call.name === "apply_patch") {
      const { outcome, output } = parseResult(text);
      if (outcome === "passed" || output.startsWith("Success")) this.emitAll(patchEvents(call.input, ""));
      else if (outcome === "declined") this.emitAll(declinedEvents(patchEvents(call.input, "")));
      this.settle(id);
    } else if (call.name === "update_plan" && !/^(?:failed|unsupported|update_plan is)/.test(text)) {
      const tasks = asObjects(call.args.plan).map(({ step, status }) => ({
        title: asText(step),
        status: taskStatus(status),
      }));
      this.emit({ type: "tasks", tasks });
    } else if (call.name === "request_user_input") {
      this.emitAll(answerEvents(call, text));
    }
  }

  private directoryOf(call: Call | undefined): string {
    const directory = asText(call?.args.workdir);
    return directory === this.cwd ? "" : directory;
  }

  private settle(id: string | undefined): void {
    if (id && this.settled.push(id) > 32) this.settled.shift();
  }

  private emitAll(events: Iterable<SessionEvent>): void {
    for (const event of events) this.emit(event);
  }
}
