import { asText, type Json } from "@baton-handoff/core/internal/kit";

/** A tool call joined to its result. */
export interface Call {
  name: string;
  input: Json;
  /** What the model was shown. */
  text: string;
  /** The record's `toolUseResult`, which subagents and older versions lack. */
  details: Json;
  failed: boolean;
  /** The user or a permission rule kept it from running. */
  declined: boolean;
}

const refusals = [
  /^The user doesn't want to (?:proceed|take)/,
  /^Permission (?:to use|for this)[\s\S]*\bdenied/,
  /^Claude requested permissions? to /,
  /^(?:This command requires approval|This Bash command contains multiple operations)/,
  /^(?:PreToolUse:|Hook PreToolUse:|\w+ operation blocked by hook|Tool use rejected)/,
];

export function isRefusal(text: string): boolean {
  return refusals.some((refusal) => refusal.test(text));
}

export function pathOf(input: Json): string {
  return asText(input.file_path ?? input.notebook_path);
}
