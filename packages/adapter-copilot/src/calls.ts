import {
  asNumber,
  asText,
  type Json,
  patchEvents,
  type Recorder,
  type ToolResult,
  textAt,
} from "@baton-handoff/core/kit";
import { TodoTable } from "./todos.js";
import { type Call, callOf, jobOf, resultOf, writeNotes } from "./tools.js";

const sessionFile = /[\\/]session-state[\\/][^\\/]+[\\/]/;

/** Whether the call writes only to the session's own folder, which is no change to the project. */
function writesNotes({ name, input }: Call): boolean {
  if (name === "create" || name === "edit") return sessionFile.test(asText(input.path));
  const files = name === "apply_patch" ? patchEvents(asText(input.input ?? input.patch)) : [];
  return files.length > 0 && files.every(({ path }) => sessionFile.test(path));
}

/** The session's `plan.md`, as it is now. */
interface PlanFile {
  text: string;
  path?: string;
}

/** Follows a session's calls, whose results, permissions and background ends are separate events. */
export class Calls {
  hasTasks = false;
  hasPlan = false;
  private readonly plan: PlanFile;
  private readonly open = new Map<string, Call & { byUser: boolean; feedback?: string }>();
  /** The recorder of the agent that started each background shell. */
  private readonly jobs = new Map<string, Recorder>();
  private readonly endedJobs = new Map<string, ToolResult>();
  private readonly todos = new TodoTable();

  constructor(plan: PlanFile = { text: "" }) {
    this.plan = plan;
  }

  start(data: Json, to: Recorder, byUser: boolean): void {
    const id = asText(data.toolCallId);
    if (this.open.get(id)?.byUser) return;
    const call = callOf(data);
    if (jobOf(call) === undefined) this.settleJobs();
    if (writesNotes(call)) call.name = writeNotes;
    this.open.set(id, { ...call, byUser });
    // A command that the user runs with `!` is no turn, so the session still ends as it did.
    if (!byUser) to.call(id, call.name, call.input);
  }

  permission(data: Json): void {
    const call = this.open.get(asText(data.toolCallId));
    if (call) call.feedback = textAt(data, "result", "feedback");
  }

  complete(data: Json, to: Recorder): void {
    const id = asText(data.toolCallId);
    const call = this.open.get(id);
    this.open.delete(id);
    if (!call) {
      if (!data.isUserRequested) to.ending("mid-turn");
      return;
    }
    const result = resultOf(call, data);
    if (call.byUser) {
      const {
        text: output,
        exitCode,
        outcome = exitCode === 0 ? "passed" : exitCode ? "failed" : "unknown",
      } = result;
      to.emit({ type: "command", command: asText(call.input.command), outcome, exitCode, output });
      return;
    }
    const job = jobOf(call);
    if (job !== undefined && !result.job) this.endJob(job, { ...this.endedJobs.get(job), ...result });
    if (job === undefined && result.job) this.jobs.set(result.job, to);
    if (call.name === "sql" && result.outcome === "passed") this.takeQuery(asText(call.input.query), to);
    if (call.name === "exit_plan_mode") this.takePlan(call.input, result, to);
    to.result(id, job === undefined ? { ...result, feedback: call.feedback } : { text: result.text });
  }

  /** A shell's output follows the notice of its end, if the agent reads it. */
  noteEnd({ shellId, exitCode }: Json): void {
    const code = asNumber(exitCode);
    this.endedJobs.set(
      asText(shellId),
      code === undefined ? { text: "", outcome: "unknown" } : { text: "", exitCode: code },
    );
  }

  settleJobs(): void {
    for (const [job, result] of this.endedJobs) this.endJob(job, result);
  }

  private endJob(job: string, result: ToolResult): void {
    this.jobs
      .get(job)
      ?.jobEnded(
        job,
        result.exitCode === undefined ? result : { text: result.text, exitCode: result.exitCode },
      );
    this.jobs.delete(job);
    this.endedJobs.delete(job);
  }

  private takeQuery(query: string, to: Recorder): void {
    const tasks = this.todos.run(query);
    if (tasks) to.emit({ type: "tasks", tasks });
    this.hasTasks ||= tasks !== undefined;
  }

  private takePlan(input: Json, { text, outcome }: ToolResult, to: Recorder): void {
    const approved = outcome === "passed" && /^Plan approved/i.test(text);
    this.hasPlan = true;
    to.emit({ type: "plan", ...(this.plan.text ? this.plan : { text: asText(input.summary) }), approved });
    if (approved) to.emit({ type: "user", text: "Approved the plan.", via: "plan-approval" });
    const feedback = approved ? undefined : /feedback:\s*([\s\S]+?)(?:\n\n|$)/i.exec(text)?.[1];
    if (feedback) to.emit({ type: "user", text: feedback, via: "rejection", about: "the plan" });
  }
}
