// pi has no tool for tasks, questions, subagents or the web. These are its sample extensions' and GSD's.

import type { SessionEvent } from "@baton-handoff/core";
import {
  asNumber,
  asObject,
  asObjects,
  asText,
  asTexts,
  contentText,
  type Json,
  type Recorder,
  type ToolCall,
  type ToolResult,
  type ToolTable,
  taskStatus,
  textAt,
  toolsNamed,
  valueAt,
} from "@baton-handoff/core/kit";

/** A command's exit status is recorded only as the last line of its output. */
export function commandResult(output: string, isError: boolean): ToolResult {
  const status = /Command (?:exited with code (\d+)|(aborted))\s*$/.exec(output.slice(-60));
  if (!isError) return { text: output, exitCode: 0 };
  if (!status) return { text: output, outcome: "failed" };
  const text = output.slice(0, -status[0].length).trimEnd();
  return status[2] ? { text, outcome: "unknown" } : { text, exitCode: Number(status[1]) };
}

function taskEvents({ details, outcome }: ToolCall): SessionEvent[] | undefined {
  if (outcome !== "passed" || !Array.isArray(details?.todos)) return undefined;
  const tasks = asObjects(details.todos).map(({ text, content, title, done, status }) => ({
    title: asText(text ?? content ?? title),
    status: taskStatus(done ? "done" : status),
  }));
  return [{ type: "tasks", tasks }];
}

/** One question with its `answer`, or several whose answers are found by id or by position. Unanswered, it is an ordinary call. */
function answerEvents({ input, details = {} }: ToolCall): SessionEvent[] | undefined {
  const questions = Array.isArray(input.questions) ? asObjects(input.questions) : [input];
  const events = questions.flatMap(({ id, question, prompt }, index): SessionEvent[] => {
    const { selected, notes } = asObject(valueAt(details, "response", "answers", asText(id)));
    const given = asObjects(details.answers).find((one) =>
      "questionIndex" in one ? one.questionIndex === index : one.id === id,
    );
    const chosen = given?.label ?? given?.answer ?? given?.selected;
    const text = [details.answer, chosen, given?.notes, selected, notes]
      .flatMap(asTexts)
      .filter(Boolean)
      .join("; ");
    return text ? [{ type: "user", text, via: "answer", about: asText(question ?? prompt) }] : [];
  });
  return events.length > 0 ? events : undefined;
}

function commandEvents(command: unknown, { outcome, exitCode, text }: ToolCall): SessionEvent[] {
  return [{ type: "command", command: asText(command), outcome, exitCode, output: text }];
}

function hashlineEvents({ input, outcome }: ToolCall): SessionEvent[] {
  if (outcome !== "passed") return [];
  const [path, movedTo] = [asText(input.path), asText(input.move)];
  const event: SessionEvent = { type: "file", action: input.delete || movedTo ? "deleted" : "edited", path };
  return movedTo ? [event, { type: "file", action: "created", path: movedTo }] : [event];
}

export const extensionTools: ToolTable = {
  todo: taskEvents,
  ...toolsNamed("question questionnaire ask_user_question ask_user_questions", answerEvents),
  subagent: { is: "subagent" },
  ...toolsNamed("webfetch websearch web_search fetch_content get_search_content", { is: "fetch" }),
  ...toolsNamed("search-the-web search_and_read google_search fetch_page resolve_library get_library_docs", {
    is: "fetch",
  }),
  async_bash: { is: "shell", command: "command" },
  await_job: { is: "event" },
  bg_shell: (call) => (call.input.command ? commandEvents(call.input.command, call) : undefined),
  gsd_exec: (call) => (call.input.runtime === "bash" ? commandEvents(call.input.script, call) : undefined),
  hashline_edit: hashlineEvents,
};

/** What the result of one of these tools says of the command that it ran or started. */
export function extensionResult(name: string, { text, details = {} }: ToolResult): Partial<ToolResult> {
  if (name === "async_bash") return { job: /^Background job started: \*\*(.+?)\*\*/.exec(text)?.[1] };
  if (name === "bg_shell" && details.action === "start") return { job: textAt(details, "process", "id") };
  if (name !== "gsd_exec" && details.action !== "run") return {};
  const exitCode = asNumber(details.exitCode ?? details.exit_code);
  return exitCode === undefined || details.timedOut ? { outcome: "unknown" } : { exitCode };
}

/** A job counts as completed whatever its command's exit status, which a long output may have lost. */
function jobResult(isCompleted: boolean, output: string): ToolResult {
  if (/Command exited with code \d+$/.test(output)) return commandResult(output, true);
  const isWhole = !/Command timed out|\[\.\.\. truncated/.test(output.slice(-100));
  return isCompleted && isWhole ? commandResult(output, false) : { text: output, outcome: "unknown" };
}

/** Ends the jobs that a result reports as over. */
export function takeJobResults({ toolName, content, details }: Json, to: Recorder): void {
  if (toolName === "await_job") {
    for (const report of contentText(content).split(/\n\n---\n\n(?=### )/)) {
      const [heading = "", id, status] = /^### (\S+) — .* \((\w+), [\d.]+s\)\n/.exec(report) ?? [];
      if (id) to.jobEnded(id, jobResult(status === "completed", report.slice(heading.length).trim()));
    }
  }
  const { id, alive, exitCode } = asObject(asObject(details).process);
  const isKilled = asObject(details).action === "kill";
  if (toolName === "bg_shell" && (alive === false || isKilled)) {
    // The status of a process that the agent ended is no failure.
    const code = isKilled ? undefined : asNumber(exitCode);
    to.jobEnded(
      asText(id),
      code === undefined ? { text: "", outcome: "unknown" } : { text: "", exitCode: code },
    );
  }
}

/** The message with which GSD announces the end of a job that nobody waited for. */
export function takeJobNotice(text: string, to: Recorder): void {
  const [heading = "", status, id] = /^\*\*Background job (\S+): (\S+)\*\*.*\n/.exec(text) ?? [];
  if (id) to.jobEnded(id, jobResult(status === "done", text.slice(heading.length).trim()));
}
