import type { CommandOutcome, SessionCall, SessionEvent, Task } from "../adapter/sessions.js";
import { asObjects, asText, asTexts, type Json } from "./json.js";
import { type FileEvent, patchEvents } from "./patch.js";

/** What a host recorded of a call's result. */
export interface ToolResult {
  /** What the model was shown: a command's output, a subagent's report. */
  text: string;
  /** Default: `failed` for an exit code other than 0, and otherwise `passed`. */
  outcome?: CommandOutcome;
  exitCode?: number;
  /** The call goes on in the background under this name. Give its end to `Recorder.jobEnded`. */
  job?: string;
  /** A `write` made a new file. */
  created?: boolean;
  /** The user's own words on declining the call. */
  feedback?: string;
  /** Whatever else a function in the tool table needs. */
  details?: Json;
}

/** A call joined to its result. One that has none has the outcome `unknown`. */
export interface ToolCall extends ToolResult {
  name: string;
  input: Json;
  outcome: CommandOutcome;
  /** Where the shell stood, if the host said. */
  cwd?: string;
}

/** The key of a field in a call's input, or several keys to try in order. */
export type Field = string | readonly string[];

/**
 * What a tool does. A function gives the call's events, whatever its outcome; when it returns nothing, the
 * call is reported as one that Baton does not know.
 */
export type Tool =
  | { is: "shell"; command: Field; cwd?: Field }
  | { is: "read" | "delete"; path: Field }
  | { is: "write"; path: Field; content?: Field }
  | { is: "edit"; path: Field; removed?: Field; added?: Field }
  /** `patch` holds a `*** Begin Patch` text. */
  | { is: "patch"; patch: Field }
  /** `list` holds the whole task list. Each item has a `status`, and its text in `title`. */
  | { is: "tasks"; list: Field; title: Field }
  /** As `SessionCall.kind`. For `event`, the reader emits the events itself, or there are none. */
  | { is: "search" | "fetch" | "subagent" | "event" }
  | ((call: ToolCall) => Iterable<SessionEvent> | undefined);

/** A host's tools by name. A call of any other is reported as one that may have had an effect. */
export type ToolTable = Readonly<Record<string, Tool>>;

/** Entries of a table for several tools that do the same. `names` are separated by spaces. */
export function toolsNamed(names: string, tool: Tool): ToolTable {
  return Object.fromEntries(names.split(" ").map((name) => [name, tool]));
}

/** A task's status, from the words that hosts use for it. */
export function taskStatus(status: unknown): Task["status"] {
  if (status === "completed" || status === "done") return "done";
  return status === "in_progress" ? "active" : "open";
}

function fieldValue(input: Json, field: Field | undefined): unknown {
  if (typeof field === "string") return input[field];
  return asTexts(field)
    .map((key) => input[key])
    .find((value) => value !== undefined && value !== null);
}

function textOf(input: Json, field: Field | undefined): string {
  return asText(fieldValue(input, field));
}

type FileTool = Extract<Tool, { is: "read" | "write" | "delete" | "edit" | "patch" }>;

function fileEvents(tool: FileTool, { input, created }: ToolCall): FileEvent[] {
  if (tool.is === "patch") return patchEvents(textOf(input, tool.patch));
  const path = textOf(input, tool.path);
  if (!path) return [];
  if (tool.is === "read") return [{ type: "file", action: "read", path }];
  if (tool.is === "delete") return [{ type: "file", action: "deleted", path }];
  const event: FileEvent = { type: "file", action: created ? "created" : "edited", path };
  const removed = tool.is === "edit" ? textOf(input, tool.removed) : "";
  const content = tool.is === "write" && created ? textOf(input, tool.content) : "";
  if (tool.is === "edit" && removed) event.change = { removed, added: textOf(input, tool.added) };
  if (content) event.change = { removed: "", added: content };
  return [event];
}

function commandEvents(tool: Extract<Tool, { is: "shell" }>, call: ToolCall): SessionEvent[] {
  const { input, outcome, exitCode, text } = call;
  const command = textOf(input, tool.command);
  const cwd = textOf(input, tool.cwd) || call.cwd || undefined;
  const output = outcome === "declined" ? "" : text;
  return command ? [{ type: "command", command, outcome, exitCode, output, cwd }] : [];
}

/** What a call did. `tookEffect` is whether to believe that it ran to its end. */
export function interpret(
  tool: Tool | undefined,
  call: ToolCall,
  tookEffect: boolean,
): { kind: SessionCall["kind"]; events: Iterable<SessionEvent> } {
  if (typeof tool !== "object") {
    const events = tool?.(call);
    return { kind: events ? "event" : "other", events: events ?? [] };
  }
  switch (tool.is) {
    case "search":
    case "fetch":
    case "subagent":
    case "event":
      return { kind: tool.is, events: [] };
    case "shell":
      return { kind: "event", events: commandEvents(tool, call) };
    case "tasks": {
      const tasks = asObjects(fieldValue(call.input, tool.list))
        .filter(({ status }) => status !== "cancelled")
        .map((task) => ({ title: textOf(task, tool.title), status: taskStatus(task.status) }));
      return { kind: "event", events: tookEffect ? [{ type: "tasks", tasks }] : [] };
    }
  }
  if (tookEffect) return { kind: "event", events: fileEvents(tool, call) };
  const declined = call.outcome === "declined" && tool.is !== "read" ? fileEvents(tool, call) : [];
  return { kind: "event", events: declined.map(({ path }) => ({ type: "file", action: "declined", path })) };
}

/** A few words that tell the user which call is meant. */
export function nameCall(tool: Tool | undefined, { name, input }: ToolCall): string {
  if (typeof tool !== "object") return name;
  if (tool.is === "shell") return textOf(input, tool.command) || name;
  return "path" in tool ? `${name} ${textOf(input, tool.path)}`.trim() : name;
}
