import { unescape as unescapeUrl } from "node:querystring";
import type { SessionEvent } from "@baton-handoff/core";
import {
  asObject,
  asObjects,
  asText,
  asTexts,
  contentText,
  type FileEvent,
  type Json,
  parseObject,
  patchEvents,
  type Recorder,
  type ToolResult,
  valueAt,
} from "@baton-handoff/core/kit";
import { seedCommand } from "../seed-command.js";
import { Cells } from "./cells.js";
import { Commands } from "./commands.js";
import { mcpCall, plainResult, toolName, type WholeCall, webCall } from "./other-tools.js";
import { changeEvents, declinedEvents } from "./patches.js";
import type { Entry } from "./records.js";
import { commandLine, parseResult, type ShellResult } from "./shell.js";

type Call = Pick<WholeCall, "name" | "input">;

const shellTools = new Set(["shell", "shell_command", "exec_command", "local_shell", "container.exec"]);
const outputStart =
  /"type":"function_call_output",(?:"id":"[^"]*",)?"call_id":"([^"]+)","output":"(.*?)Output:/;
const succeeded = /(?:Exit code:|Process exited with code) 0\\n/;
const printsFile = /^(?:cat|nl|head|tail|sed -n) [^|&;<>`$\n]*$/;

/** A free-form tool's text becomes the field `input`. */
function callOf({ kind, body }: Entry): Call {
  if (kind === "local_shell_call") return { name: "local_shell", input: asObject(body.action) };
  const text = asText(body.arguments ?? body.input);
  const input =
    (text.startsWith("{") && parseObject(text)) || (text ? { input: text } : asObject(body.arguments));
  return { name: toolName(body), input };
}

function commandOf({ name, input }: Call): string {
  return shellTools.has(name) ? commandLine(input.cmd ?? input.command) : "";
}

function asResult({ outcome, output }: ShellResult): ToolResult {
  return { outcome, text: output };
}

/** The directory in an item, which newer versions give as a URL. A rollout may come from another platform. */
function itemDirectory(cwd: string): string {
  if (!cwd.startsWith("file://")) return cwd;
  const path = unescapeUrl(cwd.replace(/^file:\/\/[^/]*/, ""));
  return /^\/[a-z]:/i.test(path) ? path.slice(1).replaceAll("/", "\\") : path;
}

/** Records what one agent's tool calls did, once, though Codex may write it as an output and as an item. */
export class Tools {
  readonly commands: Commands;
  private readonly waiting = new Map<string, Call>();
  /** The latest calls that have been recorded. */
  private readonly settled: string[] = [];
  /** A search of the web is written twice, with no id in common. */
  private lastSearch = "";
  private readonly cells: Cells;
  private readonly to: Recorder;

  constructor(to: Recorder) {
    this.to = to;
    this.commands = new Commands(to);
    this.cells = new Cells(this.commands, to);
  }

  take(entry: Entry, paginated: boolean): void {
    const { kind, body } = entry;
    const id = asText(body.call_id ?? body.id);
    switch (kind) {
      case "session_meta":
      case "turn_context":
        this.commands.cwd = asText(body.cwd) || this.commands.cwd;
        break;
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
        if (body.source !== "unified_exec_interaction" && !String(body.command).endsWith(seedCommand))
          this.takeCommand(id, body);
        break;
      case "FileChange":
      case "patch_apply_end":
        this.takePatch(id, body);
        break;
      case "McpToolCall":
      case "DynamicToolCall":
      case "mcp_tool_call_end":
        this.cells.reported("mcp");
        if (!this.isSettled(id)) this.settle(id, mcpCall(body));
        break;
      case "Extension":
      case "WebSearch":
      case "web_search_end":
      case "web_search_call":
        if (body.action ?? body.query) this.takeSearch(id, webCall(body));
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
    const isSpare = call ? printsFile.test(commandOf(call)) && succeeded.test(opening) : this.isSettled(id);
    return isSpare
      ? { type: "function_call_output", call_id: id, output: "Exit code: 0\nOutput:\n" }
      : undefined;
  }

  /** Whether this output is that of a call which was made. */
  awaits({ body }: Entry): boolean {
    return this.waiting.has(asText(body.call_id));
  }

  /** Records the calls that never got a result. */
  abandon(): void {
    for (const [id, call] of this.waiting) {
      this.commands.ran(id, commandOf(call), asText(call.input.workdir), { outcome: "unknown", output: "" });
      if (call.name === "request_user_input") this.ask(call);
      this.report(id, call, { text: "", outcome: "unknown" });
    }
    this.cells.abandon();
  }

  private start(id: string, call: Call): void {
    if (call.name === "exec") this.cells.start(id, asText(call.input.input));
    else if (call.name !== "wait" || !this.cells.resume(id, asText(call.input.cell_id)))
      this.waiting.set(id, call);
  }

  private takeCommand(id: string, item: Json): void {
    const cmd = commandLine(item.command);
    this.cells.reported(cmd);
    if (this.isSettled(id)) return;
    const call = this.waiting.get(id);
    const wasReported = this.commands.isRunning(asText(item.process_id));
    const result = this.commands.ended(item, asText(call?.input.workdir) || itemDirectory(asText(item.cwd)));
    if (!wasReported) this.report(id, call ?? { name: "exec_command", input: { cmd } }, asResult(result));
    this.settle(id);
  }

  private takePatch(id: string, item: Json): void {
    this.cells.reported("apply_patch");
    if (this.isSettled(id)) return;
    const applied = (item.success ?? item.status === "completed") ? "passed" : "failed";
    const outcome = item.status === "declined" ? "declined" : applied;
    this.emitPatch(changeEvents(item.changes), outcome);
    const result: ToolResult = { text: asText(item.stdout) + asText(item.stderr), outcome };
    this.report(id, this.waiting.get(id) ?? { name: "apply_patch", input: {} }, result);
    this.settle(id);
  }

  private takeSearch(id: string, call: WholeCall): void {
    const search = JSON.stringify(call.input);
    this.cells.reported("web__run");
    if (search !== this.lastSearch) this.settle(id, call);
    this.lastSearch = search;
  }

  private finish(id: string, output: unknown, paginated: boolean): void {
    this.cells.finish(id, output, paginated);
    const call = this.waiting.get(id);
    if (!call) return;
    const text = contentText(asObject(output).content ?? output);
    if (shellTools.has(call.name)) {
      const result = parseResult(text);
      this.commands.ran(id, commandOf(call), asText(call.input.workdir), result);
      this.report(id, call, asResult(result));
      if (result.outcome !== "running" && result.outcome !== "unknown") this.settle(id);
    } else if (call.name === "write_stdin") {
      const result = parseResult(text);
      this.settle(this.commands.polled(JSON.stringify(call.input.session_id), result) ?? "");
      this.report(id, call, asResult(result));
    } else if (call.name === "apply_patch") {
      const result = asResult(parseResult(text));
      if (result.outcome === "unknown") result.outcome = patchOutcome(result.text);
      this.emitPatch(patchEvents(asText(call.input.input)), result.outcome);
      this.settle(id, { name: call.name, input: call.input, result });
    } else {
      if (call.name === "request_user_input") this.takeAnswers(call, text);
      if (call.name === "request_user_input_async") this.ask(call);
      // `wait` was once the name of the tool that waits for subagents.
      const name = call.name === "wait" && call.input.ids ? "wait_agent" : call.name;
      this.settle(id, { name, input: call.input, result: plainResult(name, text) });
    }
  }

  private ask({ input }: Call): void {
    const questions = asObjects(input.questions).map(({ question, title }) => asText(question ?? title));
    if (questions.length > 0) this.to.emit({ type: "agent", text: questions.join("\n") });
  }

  private takeAnswers({ input }: Call, output: string): void {
    const answers = asObject(parseObject(output)?.answers);
    for (const { id, question } of asObjects(input.questions)) {
      const parts = asTexts(valueAt(answers, asText(id), "answers"));
      this.to.answer(asText(question), parts.map((part) => part.replace(/^user_note: /, "")).join("\n"));
    }
  }

  private emitPatch(events: FileEvent[], outcome: ToolResult["outcome"]): void {
    const told: SessionEvent[] =
      outcome === "declined" ? declinedEvents(events) : outcome === "passed" ? events : [];
    for (const event of told) this.to.emit(event);
  }

  private report(id: string, { name, input }: Call, result: ToolResult): void {
    this.waiting.delete(id);
    this.to.call(id, name, input);
    this.to.result(id, result);
  }

  /** Notes that nothing more is to be taken from this call's records. */
  private settle(id: string, call?: WholeCall): void {
    if (call) this.report(id, call, call.result);
    if (id && this.settled.push(id) > 32) this.settled.shift();
  }

  private isSettled(id: string): boolean {
    return this.settled.includes(id);
  }
}

function patchOutcome(text: string): ToolResult["outcome"] {
  if (text.startsWith("Success")) return "passed";
  return text.startsWith("apply_patch verification failed") ? "failed" : "unknown";
}
