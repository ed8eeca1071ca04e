// 2.x renamed some tools and inputs, and its copies of older sessions keep the old names.

import { posix, win32 } from "node:path";
import type { SessionEvent } from "@baton-handoff/core";
import {
  asNumber,
  asObject,
  asObjects,
  asText,
  asTexts,
  contentText,
  type Json,
  type Tool,
  type ToolCall,
  type ToolResult,
  type ToolTable,
  textAt,
} from "@baton-handoff/core/kit";

const path = ["filePath", "path"];
const shell: Tool = { is: "shell", command: "command", cwd: "workdir" };
const patch: Tool = { is: "patch", patch: "patchText" };

function answerEvents({ input, details }: ToolCall): SessionEvent[] | undefined {
  const answers: unknown[] = Array.isArray(details?.answers) ? details.answers : [];
  const events = asObjects(input.questions).flatMap(({ question }, index): SessionEvent[] => {
    const text = asTexts(answers[index]).join(", ");
    return text ? [{ type: "user", text, via: "answer", about: asText(question) }] : [];
  });
  return events.length > 0 ? events : undefined;
}

/** It lists directories too, and brings in the instruction files of the folders that it reads in. */
function readEvents({ input, outcome, text, details }: ToolCall): SessionEvent[] {
  const file = asText(input.filePath ?? input.path);
  const isDirectory = /^(?:<path>.*\n<type>directory<|Read directory )/.test(text);
  if (outcome !== "passed" || !file || isDirectory) return [];
  const loaded = asTexts(details?.loaded).map((one): SessionEvent => ({ type: "instructions", path: one }));
  return [{ type: "file", action: "read", path: file }, ...loaded];
}

export const tools: ToolTable = {
  bash: shell,
  shell,
  read: readEvents,
  write: { is: "write", path, content: "content" },
  edit: { is: "edit", path, removed: "oldString", added: "newString" },
  multiedit: { is: "edit", path },
  apply_patch: patch,
  patch,
  todowrite: { is: "tasks", list: "todos", title: "content" },
  question: answerEvents,
  skill: ({ input, outcome }) =>
    outcome === "passed" ? [{ type: "skill", name: asText(input.name ?? input.id) }] : [],
  task: { is: "subagent" },
  subagent: { is: "subagent" },
  glob: { is: "search" },
  grep: { is: "search" },
  list: { is: "search" },
  lsp: { is: "search" },
  webfetch: { is: "fetch" },
  websearch: { is: "fetch" },
  codesearch: { is: "fetch" },
  todoread: { is: "event" },
  plan_enter: { is: "event" },
  plan_exit: { is: "event" },
  invalid: { is: "event" },
};

const isShell = (name: string): boolean => tools[name] === shell;
const maxShellEdits = 20;

/**
 * The files that a reply's commands changed. OpenCode lists every change during a reply, so this answers only
 * where no other tool could have made them. A checkout's or a generator's many files are not the agent's work.
 * 2.x gives paths from the top of the repository, in which the session's directory is `subpath`.
 */
export function shellEdits(calls: Json[], snapshots: Json[], subpath = ""): string[] {
  const nameOf = (call: Json): string => asText(call.tool ?? call.name);
  const writers = calls.filter((call) => !/^(?:read|glob|grep|list|todowrite)$/.test(nameOf(call)));
  const isCommand = (call: Json): boolean =>
    isShell(nameOf(call)) && !/\bgit\s/.test(textAt(call, "state", "input", "command") ?? "");
  const files = snapshots.flatMap((snapshot) => asTexts(snapshot.files));
  if (writers.length === 0 || !writers.every(isCommand) || files.length > maxShellEdits) return [];
  return files.map((file) => (win32.isAbsolute(file) ? file : posix.relative(`/${subpath}`, `/${file}`)));
}

/** The session in which a subagent works. */
export function childOf(name: string, metadata: Json): string {
  return name === "task" || name === "subagent" ? asText(metadata.sessionId ?? metadata.sessionID) : "";
}

/** What stands inside the tag in which OpenCode wraps a job's output or a subagent's report. */
export function unwrap(text: string): string {
  const [, tag, inner = ""] = /^<(task|subagent|shell) [^\n]*>\n([\s\S]*)\n<\/\1>$/.exec(text.trim()) ?? [];
  const report = tag ? inner : text;
  return /<task_result>\n?([\s\S]*)<\/task_result>/.exec(report)?.[1]?.trim() ?? report;
}

/** A command's status is `completed` even when it failed. One that was stopped has no exit code. */
export function commandResult(text: string, { exit }: Json): ToolResult {
  const exitCode = asNumber(exit);
  return exitCode === undefined ? { text, outcome: "unknown" } : { text, exitCode };
}

function errorResult(error: unknown): ToolResult {
  const { type, message = error } = asObject(error);
  const text = asText(message).replace(/^Error: /, "");
  if (type === "aborted" || /^Tool execution (?:aborted|interrupted)/.test(text))
    return { text, outcome: "unknown" };
  const isStock =
    /^(?:The user (?:rejected permission|declined|dismissed|has specified a rule)|Permission denied: |This non-interactive run )/.test(
      text,
    );
  if (!isStock && type !== "permission.rejected") return { text, outcome: "failed" };
  // In 2.x the message is the user's feedback itself, if they gave any.
  const feedback = isStock ? /with the following feedback: ([\s\S]+)/.exec(text)?.[1] : text;
  return { text, outcome: "declined", feedback };
}

/** Undefined while the call has not ended. */
export function toolResult(name: string, state: Json): ToolResult | undefined {
  if (state.status === "error") return errorResult(state.error);
  if (state.status !== "completed") return undefined;
  const details = asObject(state.metadata);
  const text = asText(state.output) || contentText(state.content);
  const child = childOf(name, details);
  const isRunning = details.status === "running" || (child && /^<task [^\n]*state="running"/.test(text));
  if (isRunning) return { text: "", job: child || asText(details.shellID) };
  if (isShell(name)) return commandResult(text, details);
  const created = details.exists === false || text.startsWith("Created file");
  return { text: child ? unwrap(text) : text, details, created };
}
