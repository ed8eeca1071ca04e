import type { CommandOutcome } from "@baton-handoff/core";
import { asNumber, asObject, asText, asTexts, parseObject } from "@baton-handoff/core/kit";

export interface ShellResult {
  outcome: CommandOutcome;
  exitCode?: number;
  output: string;
  /** The process goes on, and `write_stdin` will name it by this. */
  process?: string;
}

const refusal = /^[^\n]{0,60}(?:rejected|blocked by|denied by)|^exec_command failed[\s\S]*\bRejected\(/i;

/** The command as the agent wrote it, without the shell that Codex ran it in. */
export function commandLine(command: unknown): string {
  const words = asTexts(command);
  if (words.length === 1) return words[0] as string;
  const isScript =
    /(?:sh|powershell|cmd)(?:\.exe)?$/i.test(words[0] ?? "") &&
    /^(?:-l?c|-command|\/c)$/i.test(words.at(-2) ?? "");
  if (isScript) return words.at(-1) as string;
  return words
    .map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`))
    .join(" ");
}

export function exited(exitCode: number | undefined, output: string): ShellResult {
  // Codex gives -1 to a process that it ended, or lost.
  if (exitCode === undefined || exitCode === -1) return { outcome: "unknown", output };
  return { outcome: exitCode === 0 ? "passed" : "failed", exitCode, output };
}

/** Reads a result in JSON: early versions' shell tool gives one, and so does `exec_command` in a script. */
export function parseJsonResult(text: string): ShellResult | undefined {
  const json = text.startsWith("{") ? parseObject(text) : undefined;
  if (typeof json?.output !== "string") return undefined;
  const exitCode = asNumber(json.exit_code ?? asObject(json.metadata).exit_code);
  const process = asNumber(json.session_id);
  if (exitCode !== undefined || process === undefined) return exited(exitCode, json.output);
  return { outcome: "running", output: json.output, process: String(process) };
}

/** Reads what a shell tool told the model, in any of the forms that Codex has used. */
export function parseResult(text: string): ShellResult {
  const json = parseJsonResult(text);
  if (json) return json;
  const divider = text.search(/^Output:$/m);
  // The output itself may hold anything, so the status is taken only from the lines above it.
  const header = divider < 0 ? asText(text.split("\n", 1)[0]) : text.slice(0, divider);
  const output = divider < 0 ? text : text.slice(divider + "Output:\n".length);
  const exit = /^(?:Exit code:|Process exited with code) (-?\d+)$/m.exec(header);
  if (exit) return exited(Number(exit[1]), output);
  const process = /^Process running with session ID (\d+)$/m.exec(header)?.[1];
  if (process) return { outcome: "running", output, process };
  if (refusal.test(text)) return { outcome: "declined", output: "" };
  return { outcome: text.startsWith("failed in sandbox") ? "failed" : "unknown", output };
}
