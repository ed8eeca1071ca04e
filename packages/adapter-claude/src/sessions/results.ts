// What Claude Code records of a tool call's result, in the kit's terms.
import { asObject, asText, contentText, type Json, type ToolResult } from "@baton-handoff/core/kit";
import { wordsOf } from "./prompts.js";

export const shellTools: ReadonlySet<string> = new Set(["Bash", "PowerShell"]);
const planTools: ReadonlySet<string> = new Set(["ExitPlanMode", "exit_plan_mode"]);

const refusals = [
  /^The user doesn't want to (?:proceed|take)/,
  /^Permission (?:to use|for this)[\s\S]*\bdenied/,
  /^Claude requested permissions? to /,
  /^(?:This command requires approval|This Bash command contains multiple operations)/,
  /^(?:PreToolUse:|Hook PreToolUse:|\w+ operation blocked by hook|Tool use rejected)/,
];

/** The words that the user gave with a rejection. */
export function feedbackIn(text: string): string {
  const opening = /the user said:|following reason for the rejection:/.exec(text);
  const feedback = opening ? text.slice(opening.index + opening[0].length) : "";
  // Leaving a set of questions fills the feedback with Claude Code's own instructions.
  if (
    /^\s*The user (?:wants to clarify these questions|has indicated they have provided enough)/.test(feedback)
  )
    return "";
  return wordsOf(feedback.split("\n\nNote: The user's next message", 1)[0]);
}

function outputOf(text: string, details: Json): string {
  if (typeof details.stdout !== "string") return text;
  // The host cuts a large output in mid-line, which could leave half a secret.
  const whole = details.stdout.slice(0, details.stdout.lastIndexOf("\n") + 1);
  const stdout = details.persistedOutputPath === undefined ? details.stdout : `${whole}[... cut ...]`;
  return [stdout, asText(details.stderr)].filter(Boolean).join("\n");
}

function shellResult(shown: string, details: Json, failed: boolean): ToolResult {
  const job =
    asText(details.backgroundTaskId) ||
    /^Command [\w ]{0,40}background\w* with ID: ([\w-]+)/.exec(shown)?.[1];
  if (job) return { text: "", job };
  if (!failed) {
    const outcome = details.hiddenRunFailure ? "failed" : "passed";
    return { text: outputOf(shown, details), outcome: details.interrupted ? "unknown" : outcome };
  }
  const exit = /^(?:Error: )?Exit code (-?\d+)\n?/.exec(shown);
  const text = shown.slice(exit?.[0].length);
  if (details.interrupted || text.includes("[Request interrupted by user"))
    return { text, outcome: "unknown" };
  if (exit) return { text, outcome: "failed", exitCode: Number(exit[1]) };
  // Version 1 gives no exit code. A tool error means that the command never ran.
  return { text, outcome: text.startsWith("<tool_use_error>") ? "unknown" : "failed" };
}

/** `block` is a `tool_result` of the record. Subagents and older versions lack its `toolUseResult`. */
export function resultOf(name: string, block: Json, record: Json): ToolResult {
  const text = contentText(block.content);
  const details = asObject(record.toolUseResult);
  const failed = block.is_error === true;
  if (failed && (record.toolDenialKind !== undefined || refusals.some((refusal) => refusal.test(text)))) {
    return { text, details, outcome: "declined", feedback: planTools.has(name) ? "" : feedbackIn(text) };
  }
  if (shellTools.has(name)) return shellResult(text, details, failed);
  if (failed) return { text, details, outcome: "failed" };
  // What a subagent that was sent to the background reports comes later, as a notice.
  if (details.status === "async_launched" || text.startsWith("Async agent launched")) {
    return { text: "", details, outcome: "running" };
  }
  return { text, details, created: details.type === "create" || text.startsWith("File created") };
}

/** How a background command ended. Undefined while it runs. */
export function jobResult(status: string, exit: string, text: string): ToolResult | undefined {
  if (!status || status === "running") return undefined;
  if (/^-?\d+$/.test(exit)) return { text, exitCode: Number(exit) };
  return { text, outcome: status === "failed" ? "failed" : "unknown" };
}
