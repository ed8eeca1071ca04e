import { isDeepStrictEqual } from "node:util";
import { type Handoff, roles, type Section, type Workspace } from "@baton-handoff/core";
import { onlyNamesRole, usualHeadings } from "@baton-handoff/core/internal/model";
import { clip, countOf } from "@baton-handoff/core/internal/system";
import { redactText } from "@baton-handoff/core/redaction";
import { Failure, redacted } from "./check.js";

/** Redacted before it is cut, so that no half of a secret is left. */
export function quote(value: unknown): string {
  if (value === undefined) return "nothing";
  return clip(
    JSON.stringify(value, (_, item) => (typeof item === "string" ? redactText(item).text : item)),
    200,
  );
}

/** The first line or item in which two lists differ, if any. */
export function firstDifference(unit: string, expected: unknown[], actual: unknown[]): string | undefined {
  const longer = expected.length > actual.length ? expected : actual;
  const at = longer.findIndex((_, index) => !isDeepStrictEqual(expected[index], actual[index]));
  return at < 0
    ? undefined
    : `${unit} ${at + 1} should be ${quote(expected[at])}, and is ${quote(actual[at])}`;
}

function metadataOf({ title, summary, focus, workspace = {} }: Handoff): Record<string, unknown> {
  const keys = Object.keys(workspace) as (keyof Workspace)[];
  return {
    title,
    summary,
    focus,
    ...Object.fromEntries(keys.map((key) => [`workspace.${key}`, workspace[key]])),
  };
}

function metadataLoss(expected: Handoff, actual: Handoff): string | undefined {
  const [wanted, found] = [metadataOf(expected), metadataOf(actual)];
  const key = Object.keys({ ...wanted, ...found }).find((one) => !isDeepStrictEqual(wanted[one], found[one]));
  return key && `${key} should be ${quote(wanted[key])}, and is ${quote(found[key])}`;
}

/** A host's own name for a role may come back as the usual one, but must stand in the document. */
function keepsHeading(wanted: Section, found: Section, documents: readonly string[]): boolean {
  const heading = wanted.heading.toLowerCase();
  const usual = ["", usualHeadings[wanted.role].toLowerCase()];
  if (onlyNamesRole(wanted) || heading === found.heading.toLowerCase()) return true;
  return (
    usual.includes(found.heading.toLowerCase()) &&
    documents.some((document) => document.toLowerCase().includes(heading))
  );
}

function sectionLoss(expected: Handoff, actual: Handoff, documents: readonly string[]): string | undefined {
  for (const role of roles) {
    const wanted = expected.sections.filter((section) => section.role === role);
    const found = actual.sections.filter((section) => section.role === role);
    const counts = `${countOf(wanted.length, `${role} section`)} went in, and ${found.length} came back`;
    for (const [index, section] of wanted.entries()) {
      const other = found[index];
      if (!other) return counts;
      const line = firstDifference("line", section.text.split("\n"), other.text.split("\n"));
      if (line) return wanted.length === found.length ? `in ${role} section ${index + 1}, ${line}` : counts;
      if (!keepsHeading(section, other, documents))
        return `the heading ${quote(section.heading)} came back as ${quote(other.heading)}`;
    }
    if (found.length > wanted.length) return counts;
  }
  return undefined;
}

/**
 * Fails unless `actual` has the title, summary, focus, workspace and sections of `original`, once that
 * is redacted. `documents` are what it went through, and `when` opens the message.
 */
export function demandNoLoss(original: Handoff, actual: Handoff, documents: string[], when: string): void {
  const expected = redacted(original);
  const loss = metadataLoss(expected, actual) ?? sectionLoss(expected, actual, documents);
  if (loss) throw new Failure(`${when}, ${loss}.`);
}
