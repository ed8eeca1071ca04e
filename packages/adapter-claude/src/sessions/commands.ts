import type { SessionEvent } from "@baton-handoff/core";
import { asText, tagText } from "@baton-handoff/core/internal/kit";
import type { Call } from "./calls.js";

type CommandEvent = Extract<SessionEvent, { type: "command" }>;

export const shellTools: ReadonlySet<string> = new Set(["Bash", "PowerShell"]);
const stopTools = new Set(["KillShell", "KillBash", "TaskStop"]);
const outputTools = new Set(["BashOutput", "TaskOutput"]);

function outputOf({ text, details }: Call): string {
  if (typeof details.stdout !== "string") return text;
  // The host cuts a large output in mid-line, which could leave half a secret.
  const cut = details.persistedOutputPath !== undefined;
  const stdout = cut ? details.stdout.slice(0, details.stdout.lastIndexOf("\n") + 1) : details.stdout;
  return [stdout, asText(details.stderr)].filter(Boolean).join("\n");
}

function resultOf(call: Call): Omit<CommandEvent, "type" | "command"> {
  if (call.declined) return { outcome: "declined", output: "" };
  if (call.failed) {
    const exit = /^(?:Error: )?Exit code (-?\d+)\n?/.exec(call.text);
    const output = call.text.slice(exit?.[0].length);
    if (call.details.interrupted || output.includes("[Request interrupted by user"))
      return { outcome: "unknown", output };
    if (exit) return { outcome: "failed", exitCode: Number(exit[1]), output };
    // Version 1 gives no exit code. A tool error means that the command never ran.
    return { outcome: output.startsWith("<tool_use_error>") ? "unknown" : "failed", output };
  }
  const output = outputOf(call);
  if (call.details.interrupted) return { outcome: "unknown", output };
  return { outcome: call.details.hiddenRunFailure ? "failed" : "passed", output };
}

/** Follows shell commands, including those that go on in the background. */
export class Commands {
  private readonly running = new Map<string, string>();

  after(call: Call): CommandEvent | undefined {
    const { name, input, details, text } = call;
    if (shellTools.has(name)) {
      const command = asText(input.command);
      const job =
        asText(details.backgroundTaskId) ||
        /^Command [\w ]{0,40}background\w* with ID: ([\w-]+)/.exec(text)?.[1];
      if (!command) return undefined;
      if (!job) return { type: "command", command, ...resultOf(call) };
      this.running.set(job, command);
      return { type: "command", command, outcome: "running", output: "" };
    }
    if (call.failed) return undefined;
    const job = asText(input.task_id ?? input.shell_id ?? input.bash_id);
    if (stopTools.has(name)) return this.end(job, "killed", "", "");
    if (!outputTools.has(name)) return undefined;
    const output = ["output", "stdout", "stderr"].map((tag) => tagText(text, tag)).filter(Boolean);
    return this.end(job, tagText(text, "status"), tagText(text, "exit_code"), output.join("\n"));
  }

  /** Takes the notice that a background job has ended. */
  notified(notice: string): CommandEvent | undefined {
    const exit = /exit code:? (-?\d+)\)?$/.exec(tagText(notice, "summary"))?.[1] ?? "";
    return this.end(
      tagText(notice, "task-id") || tagText(notice, "shell-id"),
      tagText(notice, "status"),
      exit,
      "",
    );
  }

  private end(job: string, status: string, exit: string, output: string): CommandEvent | undefined {
    const command = this.running.get(job);
    if (command === undefined || !status || status === "running") return undefined;
    this.running.delete(job);
    if (!/^-?\d+$/.test(exit)) {
      return { type: "command", command, outcome: status === "failed" ? "failed" : "unknown", output };
    }
    return {
      type: "command",
      command,
      outcome: exit === "0" ? "passed" : "failed",
      exitCode: Number(exit),
      output,
    };
  }
}
