import type { Section } from "../../model/index.js";
import { checkCount } from "../markdown/index.js";
import { joinLines, linesOf } from "./lines.js";
import { type Sense, senseOf } from "./meaning.js";

/** A name that opens a line and stands in for a heading. */
export interface Label {
  name: string;
  /** What follows it on its line. */
  rest: string;
  bold: boolean;
}

const boldLabel =
  /^([^\p{L}\p{N}*_`]{0,6})(?:\*\*|__)([^*]{1,100}?)(?:\*\*|__)( ?[(（][^()（）]{0,200}[)）])? ?([:：]|[—–-](?= ))?(.*)$/u;
const plainLabel = /^([^:：`*|]{1,80}?) ?(?::(?!\S)|：|(?<=[^ -~]):)(.*)$/;

/** Reads `**Goal:** text`, `**Done** (aside):`, `**目標**: text`, `Next: text` and `**Next: text**`. */
export function readLabel(line: string): Label | undefined {
  const [, sign = "", inside, aside = "", colon, after = ""] = boldLabel.exec(line) ?? [];
  if (inside === undefined) {
    const [, name, rest = ""] = plainLabel.exec(line) ?? [];
    return name === undefined ? undefined : { name: name.trim(), rest: rest.trim(), bold: false };
  }
  const name = sign + inside.replace(/ ?[:：] ?$/, "");
  if (colon !== undefined || /[:：] ?$/.test(inside))
    return { name: name + aside, rest: after.trim(), bold: true };
  const [, inner, start] = plainLabel.exec(inside) ?? [];
  if (inner !== undefined && senseOf(inner)?.exact) {
    return { name: sign + inner, rest: `**${start?.trim()}**${aside}${after}`.trimEnd(), bold: true };
  }
  if (after.trim() === "") return { name: name + aside, rest: "", bold: true };
  // "**Goal.** Text" runs a heading into its paragraph.
  return inside.endsWith(".") && senseOf(inside)?.exact
    ? { name: name + aside, rest: after.trim(), bold: true }
    : undefined;
}

/** Text copied from a rendered page keeps its headings only as short lines after a blank one. */
function bareHeading(line: string, previous: string): Label | undefined {
  if (line.length > 50 || previous.trim() !== "" || /[.!?。]$/.test(line)) return undefined;
  return senseOf(line)?.exact ? { name: line.trim(), rest: "", bold: false } : undefined;
}

interface Part {
  label?: Label;
  role: Section["role"];
  lines: string[];
  hasText: boolean;
}

function startsSection(label: Label, sense: Sense | undefined, current: Part): boolean {
  const alone = label.rest === "";
  const numbered = /^\d/.test(label.name);
  if (numbered && !alone) return false;
  // Dates, branches and unknown labels stay as written among the text that has no role.
  if (
    (sense?.role ?? "other") === "other" &&
    current.role === "other" &&
    !(alone && (label.bold || sense?.exact))
  )
    return false;
  if (sense?.exact) return true;
  if (current.label && !current.hasText) return false;
  if (!label.bold)
    return alone && !numbered && (sense?.role === "next" || (sense !== undefined && label.name.length <= 30));
  // Within a next action, labels of another shape are its own steps.
  return current.role !== "next" || (current.label?.bold === true && alone === (current.label.rest === ""));
}

/** Divides text that has no headings at its labels. */
export function splitAtLabels(text: string): Section[] {
  let current: Part = { role: "other", lines: [], hasText: false };
  const parts = [current];
  let previous = "";
  for (const { text: line, fenced } of linesOf(text)) {
    const mayBeLabel = !fenced && /^(?![-*+•] |[>|#])\S/.test(line);
    const label = mayBeLabel ? (readLabel(line) ?? bareHeading(line, previous)) : undefined;
    const sense = label && senseOf(label.name);
    if (label && startsSection(label, sense, current)) {
      current = { label, role: sense?.role ?? "other", lines: [label.rest], hasText: label.rest !== "" };
      checkCount("sections", parts.push(current));
    } else {
      current.lines.push(line);
      current.hasText ||= line.trim() !== "";
    }
    previous = line;
  }
  return parts
    .filter((part) => part.label || part.hasText)
    .map(({ label, role, lines }) => ({ role, heading: label?.name.trim() ?? "", text: joinLines(lines) }));
}

/** In a note of mixed styles, a known label in capitals, such as `TODO` or `DO NOT:`, ends the section above it. */
export function splitAtCapitals(section: Section): Section[] {
  if (section.role === "user" || !/\n\n\p{Lu}{2}/u.test(section.text)) return [section];
  const parts = [{ ...section, lines: [] as string[] }];
  let previous = "above";
  for (const { text: line, fenced } of linesOf(section.text)) {
    const mayBeLabel = !fenced && previous.trim() === "" && /^\p{Lu}[\p{Lu} ']{2,40}(?::|$)/u.test(line);
    const label = mayBeLabel ? (readLabel(line) ?? bareHeading(line, previous)) : undefined;
    const sense = label && senseOf(label.name);
    const role = sense?.exact ? sense.role : undefined;
    if (label && role && ["next", "remaining", "constraints"].includes(role) && role !== parts.at(-1)?.role)
      parts.push({ role, heading: label.name, text: "", lines: [label.rest] });
    else parts.at(-1)?.lines.push(line);
    previous = line;
  }
  return parts.map(({ role, heading, lines }) => ({ role, heading, text: joinLines(lines) }));
}
