import { dirname, join } from "node:path";
import type { Task } from "@baton-handoff/core";
import {
  asObject,
  asObjects,
  asText,
  contentText,
  type FileContext,
  failureEnding,
  type Json,
  namesIn,
  type Recorder,
  readRecords,
  tagText,
  taskStatus,
} from "@baton-handoff/core/kit";
import { directoryOf } from "./projects.js";
import { type Call, callIn } from "./tools.js";

/** Queries that Cursor writes itself, after a background job. */
const ownQuery = /^(?:Briefly inform the user about the task result|Perform any necessary follow-up actions)/;
const planApproval = /(?:^|\n)Implement the plan as specified, it is attached for your reference\./;
/** A user's row with no query opens with one of Cursor's own tags. */
const contextOnly = /^\s*<[a-z_]+[ >]/;

function blocksOf(record: Json): Json[] {
  return asObjects(asObject(record.message).content);
}

function textOf(record: Json): string {
  return contentText(blocksOf(record).filter(({ type }) => type === "text"));
}

/** The user's words are not escaped, so they end at the last closing tag. */
function splitQuery(text: string): { context: string; query: string } {
  const opening = /(?:^|[\n>])\s*<user_query>/.exec(text);
  if (!opening)
    return contextOnly.test(text) ? { context: text, query: "" } : { context: "", query: text.trim() };
  const start = opening.index + opening[0].length;
  const end = text.lastIndexOf("</user_query>");
  return { context: text.slice(0, start), query: text.slice(start, end < start ? undefined : end).trim() };
}

function takeUser(record: Json, to: Recorder): void {
  const { context, query } = splitQuery(textOf(record));
  if (ownQuery.test(query)) to.notice({ from: "host", text: query });
  else if (planApproval.test(query)) {
    to.emit({ type: "user", text: "Approved the plan.", via: "plan-approval" });
    to.ending("mid-turn");
  } else {
    const images = tagText(context, "image_files").matchAll(/^\d+\. (.+)$/gm);
    const files = tagText(context, "attached_files").matchAll(/^<[a-z_]+ path="([^"\n]+)"/gm);
    to.context(context);
    if (query) to.prompt(query, { attachments: [...images, ...files].map(([, path = ""]) => path) });
  }
}

/** `[REDACTED]`, alone or at the end, stands for hidden reasoning. */
function saidIn(record: Json): string {
  const texts = blocksOf(record).filter(({ type }) => type === "text");
  return contentText(
    texts.map(({ text }) => ({
      text: asText(text)
        .replace(/(?:^|\n)\[REDACTED\]\s*$/, "")
        .trim(),
    })),
  );
}

function takeEnd({ status, error }: Json, to: Recorder): void {
  const message = asText(error) || asText(asObject(error).message);
  if (status === "success") to.ending("finished");
  else if (status === "aborted" || message.startsWith("User aborted")) to.ending("interrupted");
  else to.ending(failureEnding({ message }).ending);
}

/** `onCall` is told of each call just before the recorder is. */
export function takeRecord(record: Json, to: Recorder, onCall?: (call: Call) => void): void {
  if (record.type === "turn_ended") takeEnd(record, to);
  else if (record.role === "user") takeUser(record, to);
  else if (record.role === "assistant") {
    to.say(saidIn(record));
    to.ending("finished");
    for (const call of blocksOf(record)
      .filter(({ type }) => type === "tool_use")
      .map(callIn)) {
      onCall?.(call);
      to.call("", call.name, call.input);
    }
  } else to.unknown(asText(record.type ?? record.role));
}

/** The task list, which a call may update by id. */
class TaskList {
  private readonly byId = new Map<unknown, Json>();

  update(todos: unknown, merge: boolean): Task[] {
    if (!merge) this.byId.clear();
    for (const todo of asObjects(todos)) {
      const id = todo.id ?? todo.content;
      this.byId.set(id, {
        ...this.byId.get(id),
        ...todo,
        content: todo.content || this.byId.get(id)?.content,
      });
    }
    return [...this.byId.values()]
      .filter(({ status, content }) => status !== "cancelled" && content)
      .map(({ content, status }) => ({ title: asText(content), status: taskStatus(status) }));
  }
}

/** Each subagent's transcript, with its task. Nothing else ties it to the call that started it. */
function findSubagents(path: string): Map<string, string> {
  const folder = join(dirname(path), "subagents");
  const files = namesIn(folder)
    .filter((name) => name.endsWith(".jsonl"))
    .map((name) => join(folder, name));
  const taskIn = (file: string): string => {
    for (const record of readRecords(file)) {
      const { query } = splitQuery(textOf(record));
      if (query) return query;
    }
    return "";
  };
  return new Map(files.map((file) => [file, taskIn(file)]));
}

/** Its last words are its report, which the parent's transcript lacks. */
function readSubagent(file: string, to: Recorder): void {
  let report = "";
  for (const record of readRecords(file, to)) {
    takeRecord(record, to.subagent(file));
    if (record.role === "assistant") report = saidIn(record);
  }
  to.notice({ from: "agent", name: "subagent", text: report });
}

export function readConversation(records: () => Iterable<Json>, to: Recorder, file: FileContext): void {
  const tasks = new TaskList();
  const subagents = findSubagents(file.path);
  let plan = "";
  const onCall = ({ name, input }: Call): void => {
    if (name === "CreatePlan") {
      plan = asText(input.plan);
      to.emit({ type: "plan", text: plan, approved: false });
    }
    if (name === "TodoWrite" || (name === "CreatePlan" && asObjects(input.todos).length > 0)) {
      to.emit({ type: "tasks", tasks: tasks.update(input.todos, input.merge === true) });
    }
    const task = (name === "Task" || name === "Subagent") && asText(input.prompt).trim();
    const [child] = (task && [...subagents].find(([, given]) => given.includes(task))) || [];
    if (child && subagents.delete(child)) readSubagent(child, to);
  };

  to.describe({ cwd: directoryOf(file, records) });
  for (const record of records()) {
    const isApproval = record.role === "user" && planApproval.test(splitQuery(textOf(record)).query);
    if (isApproval && plan) to.emit({ type: "plan", text: plan, approved: true });
    takeRecord(record, to, onCall);
  }
  for (const child of subagents.keys()) readSubagent(child, to);
}
