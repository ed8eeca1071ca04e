import type { ToolCall } from "../adapter/index.js";

const fragileWork: readonly (readonly [what: string, command: RegExp])[] = [
  ["a test run", /\b(tests?|pytest|vitest|jest|rspec|phpunit|ctest|tox|playwright)\b/],
  ["a build", /\b(build|make|cmake|ninja|tsc|gradlew?|mvn|bazel|compile|install)\b/],
  ["an upload", /\b(push|publish|deploy|upload|rsync|scp)\b/],
  [
    "a change to files or data",
    /\b(rm|mv|cp|migrate|apply|commit|merge|rebase|reset|delete|destroy|sed -i)\b/,
  ],
];

/** The command without the body of a heredoc or of a PowerShell here-string, which is data. */
function commandOf({ command = "" }: ToolCall): string {
  const piped = command.lastIndexOf("\n'@") + 1;
  return command.slice(piped, piped + 2000).split("<<")[0] ?? "";
}

export function runsBaton(call: ToolCall): boolean {
  return /\bbaton(\.mjs)?["']? [a-z]/.test(commandOf(call));
}

/** What a transfer would cut off while this call runs. It never quotes the command, which may hold a secret. */
export function describeFragileWork(call: ToolCall): string | undefined {
  if (call.edits) return "a file edit";
  if (runsBaton(call)) return undefined;
  const command = commandOf(call);
  return fragileWork.find(([, pattern]) => pattern.test(command))?.[0];
}
