// Gemini CLI records much else besides the user's words as a `user` message.

import {
  asText,
  type Json,
  partsOf,
  type Recorder,
  snapshotIn,
  spokenText,
  tagText,
  takePrompt,
} from "@baton-handoff/core/kit";

/** Context for the model that tells a successor nothing. */
const background =
  /^\s*(?:<session_context>|This is the Gemini CLI\. We are setting up|Here is (?:a summary of changes in )?the user's editor context|\[Function Response: )/;
/** What the CLI says to keep the model going. */
const nudge =
  /^\s*(?:Please continue\.$|System: (?:Please continue\.|Potential loop detected)|\[System: You |\[Continuing from previous AI thoughts|Background execution update:|### \[System Note: )/;
const userCommand =
  /^I ran the following shell command:\n```sh\n([\s\S]*?)\n```\n\nThis produced the following result:\n```\n([\s\S]*)\n```\s*$/;
const hookContext = /<hook_context>[\s\S]*?<\/hook_context>/g;
/** What Gemini Code Assist, which writes the same files, adds after the user's words. */
const editorContext = /\n(?:Current File Path:\n```|User Selected Files:\n- | PRIOR CHAT HISTORY: )[\s\S]*/;
const steering = /^User (?:steering update|hints):\n<user_input>/;

export function isHostText(text: string): boolean {
  return [background, nudge, userCommand].some((pattern) => pattern.test(text));
}

/** A command that the user ran with `!`. The CLI starts its output with a sentence unless it succeeded. */
function takeUserCommand(command: string, output: string, to: Recorder): void {
  const code = /^Command exited with code (\d+)\./.exec(output)?.[1];
  const isCut = /^Command (?:was cancelled|terminated by signal|moved to background)/.test(output);
  const exitCode = isCut ? undefined : Number(code ?? 0);
  const outcome = isCut ? "unknown" : exitCode === 0 ? "passed" : "failed";
  to.emit({ type: "command", command, outcome, exitCode, output });
}

/** The parts that are left for a prompt, once the others are recorded. */
function takeHostParts(parts: readonly Json[], to: Recorder): Json[] {
  let isAttached = false;
  return parts.flatMap((part): Json[] => {
    if (part.functionResponse) return [];
    isAttached ||= asText(part.text).trimStart().startsWith("--- Content from referenced files");
    if (isAttached || typeof part.text !== "string") return [part];
    const text = part.text.replace(hookContext, (context) => {
      to.context(context);
      return "";
    });
    const [, command, output = ""] = userCommand.exec(text) ?? [];
    if (command) takeUserCommand(command, output, to);
    else if (steering.test(text)) to.prompt(tagText(text, "user_input"), { midTurn: true });
    else if (nudge.test(text)) to.notice({ from: "host", text });
    else if (text.trim() && !background.test(text)) return [{ text: text.replace(editorContext, "") }];
    return [];
  });
}

export function takeUserMessage({ content, displayContent }: Json, to: Recorder): void {
  const all = partsOf(content);
  const summary = snapshotIn(spokenText(all));
  if (summary) {
    to.emit({ type: "compaction", summary });
    return;
  }
  const parts = takeHostParts(all, to);
  // What follows a tool's result in the same message is the tool's, such as an image that it read.
  if (parts.length === 0 || all.some((part) => part.functionResponse)) return;
  // `displayContent` is what the user typed, before a `/command` was expanded.
  takePrompt(parts, to, { typed: spokenText(partsOf(displayContent)) || undefined });
}
