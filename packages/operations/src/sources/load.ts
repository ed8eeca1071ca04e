import type { RedactedHandoff } from "@baton-handoff/core";
import { redactHandoff } from "@baton-handoff/core/redaction";
import type { Context } from "../context.js";
import { chooseFormat, parseDocument } from "./formats.js";
import { readSource, type SourceInput, type SourceText } from "./read.js";

export interface Loaded extends SourceText {
  handoff: RedactedHandoff;
  /** Absent for a free-form document. */
  format?: string;
  /** The kinds of secret that were removed. */
  redacted: string[];
}

/** Reads any source as a redacted handoff. `from` overrides the detected format. */
export async function loadSource(context: Context, source: SourceInput, from?: string): Promise<Loaded> {
  const read = await readSource(context, source);
  const declared = chooseFormat(context, read.text, from);
  const { handoff, kinds } = redactHandoff(read.handoff ?? parseDocument(read.text, declared));
  return { ...read, handoff, format: declared?.name, redacted: kinds };
}

export function describeRedaction(kinds: readonly string[]): string[] {
  return kinds.length > 0 ? [`Secrets were removed: ${kinds.join(", ")}.`] : [];
}
