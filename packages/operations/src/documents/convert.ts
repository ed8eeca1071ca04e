import type { Handoff } from "@baton-handoff/core";
import { redactText } from "@baton-handoff/core/redaction";
import type { Context } from "../context.js";
import { writeOutput } from "../saving/output.js";
import { formatWarnings } from "../saving/save.js";
import { formatNamed } from "../sources/formats.js";
import { describeRedaction, loadSource } from "../sources/load.js";
import type { SourceInput } from "../sources/read.js";

export interface ConvertOptions {
  to: string;
  /** Overrides the detected format. */
  from?: string;
  /** A file or a directory. It is never overwritten. */
  out?: string;
}

export interface Converted {
  /** Null for a free-form document. */
  from: string | null;
  to: string;
  path: string | null;
  text: string;
  warnings: string[];
}

export async function convert(
  context: Context,
  source: SourceInput,
  options: ConvertOptions,
): Promise<Converted> {
  const { name, format } = formatNamed(context, options.to);
  const loaded = await loadSource(context, source, options.from);
  const prepare = context.adapters.find((host) => host.name === name)?.prepareConversion;
  const { cwd, env } = context;
  const prepared = await prepare?.(loaded.handoff, { cwd, env, root: (await context.project()).root });
  const { handoff } = prepared ?? loaded;
  const text = format.render(handoff);
  const warnings = [
    ...loaded.warnings,
    ...(prepared?.warnings ?? []),
    ...describeRedaction(loaded.redacted),
    ...formatWarnings(format, text),
  ];
  const { out = "-" } = options;
  const path = out === "-" ? null : await writeOutput(context, out, { title: handoff.title, text });
  return { from: loaded.format ?? null, to: name, path, text, warnings };
}

export interface Shown {
  id: string | null;
  path: string | null;
  handoff: Handoff;
  /** The document as it was written, less its secrets. */
  text: string;
  warnings: string[];
}

export async function show(context: Context, source: SourceInput): Promise<Shown> {
  const { stored, path, name, handoff, text, warnings, redacted } = await loadSource(context, source);
  return {
    id: stored?.id ?? null,
    path: stored?.path ?? (path ? name : null),
    handoff,
    text: redactText(text).text,
    warnings: [...warnings, ...describeRedaction(redacted)],
  };
}
