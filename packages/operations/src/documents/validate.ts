import { BatonError, type Finding, type Validation } from "@baton-handoff/core";
import { coldRead } from "@baton-handoff/core/internal/documents/lint";
import { safeLine } from "@baton-handoff/core/internal/redaction";
import { redactHandoff, redactText } from "@baton-handoff/core/redaction";
import type { Context } from "../context.js";
import { chooseFormat, formatNamed, parseDocument } from "../sources/formats.js";
import { readSource, type SourceInput } from "../sources/read.js";

export interface Validated extends Validation {
  source: string;
  valid: boolean;
  /** Null for a free-form document, or one that could not be read. */
  format: string | null;
}

function asFinding(error: unknown): Finding {
  if (error instanceof BatonError) return { code: error.code, message: error.message };
  throw error;
}

function distinct(findings: readonly Finding[]): Finding[] {
  const clean = findings.map(({ code, message }) => ({ code, message: redactText(message).text }));
  return [...new Map(clean.map((finding) => [finding.code + finding.message, finding])).values()];
}

async function check(
  context: Context,
  source: SourceInput,
  formatName?: string,
): Promise<Validation & { format?: string }> {
  const { text } = await readSource(context, source);
  const declared = chooseFormat(context, text, formatName);
  const { errors, warnings } = declared?.format.validate(text) ?? {
    errors: [],
    warnings: [{ code: "free-form", message: "It declares no format, so no format's rules were checked." }],
  };
  const { kinds } = redactText(text);
  if (kinds.length > 0 && !errors.some(({ code }) => code.includes("secret"))) {
    errors.push({
      code: "secret",
      message: `It holds a secret (${kinds.join(", ")}). Remove it with baton redact.`,
    });
  }
  try {
    const { handoff } = redactHandoff(parseDocument(text, declared));
    warnings.push(...coldRead(handoff, { root: (await context.project()).root }));
  } catch (error) {
    errors.push(asFinding(error));
  }
  return { format: declared?.name, errors, warnings };
}

/** A source that cannot be read is reported as invalid, so that the others are still checked. */
export async function validate(
  context: Context,
  sources: readonly SourceInput[],
  options: { format?: string } = {},
): Promise<Validated[]> {
  const formatName = options.format && formatNamed(context, options.format).name;
  const results: Validated[] = [];
  for (const source of sources) {
    const found = await check(context, source, formatName).catch((error) => ({
      format: undefined,
      errors: [asFinding(error)],
      warnings: [],
    }));
    results.push({
      source: typeof source === "string" ? safeLine(source) : "-",
      valid: found.errors.length === 0,
      errors: distinct(found.errors),
      warnings: distinct(found.warnings),
      format: found.format ?? null,
    });
  }
  return results;
}
