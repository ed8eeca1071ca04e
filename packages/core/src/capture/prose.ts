import { compiled, oneLine } from "../system/index.js";
import { segmentsOf } from "./words/segments.js";
import { widthOf } from "./words/terms.js";

/** A line that is not running text: an item, a heading, a table row, code or a quotation. */
const structuralLine = /^(?:\s{2}|\s*(?:[-*+•>] |#|\||\w{1,2}[.)] |```|~~~|<))/;
/** A sentence that only says what the agent is about to do. */
const announcement =
  /^(?:(?:now|first|next|then|ok(?:ay)?|good|great|perfect)[,.!]? )*(?:let me|let['’]s|I['’]ll|I['’]m (?!not|seeing|getting|sure)\w+ing|I will|I need to)\b|^(?:now|next,?) (?!I\b|we\b|it\b|th|all\b|every|both\b|only\b)[a-z]|^\W*(?:step|task|issue|phase) \d+:|[:：]\**$/i;

/** An agent's Markdown without what only decorates it: rules, table dividers, and links to the file that they name. */
export function withoutDecoration(text: string): string {
  return text
    .replace(/^[ |:]*[-─━═=*_]{3}[-─━═=*_ |:]*$\n?/gm, "")
    .replace(/\[([^\]\n]{1,200})\]\(([^)\s]{1,300})\)/g, (link, label: string, target: string) =>
      !target.includes("://") && target.includes(label.replace(/`|:\d+$/g, "")) ? target : link,
    )
    .replace(/\n{3,}/g, "\n\n")
    .trim();
}

/** The same on one line, where headings and emphasis would only be in the way. */
export function flatten(text: string): string {
  const bare = withoutDecoration(text)
    .replace(/^[ \t]*(?:```|~~~).*$/gm, "")
    .replace(/(?<![\w/*])\*\*(?=[^\s/])(.{1,300}?)(?<=[^\s/])\*\*/g, "$1")
    .replace(/^#{1,6} (.+?):?$/gm, "$1:");
  return oneLine(bare);
}

/** The message without its announcements, which the steps after it have overtaken. */
export function withoutAnnouncements(text: string): string {
  const sentences = segmentsOf(text).map((segment) => segment.text);
  const isLeadIn = (sentence: string, index: number): boolean =>
    /[:：]\s*$/.test(sentence) && index < sentences.length - 1;
  return sentences
    .filter((sentence, index) => isLeadIn(sentence, index) || !compiled(announcement).test(sentence.trim()))
    .join("")
    .trim();
}

/** A report without the line in which its writer only announces it. */
export function withoutPreamble(report: string): string {
  return report.replace(/^(?:Perfect|Excellent|Great|Now I have|I now have)\b.{0,250}\n+(?=.)/, "");
}

/** The last sentences of a message that say something, unless it ends on a list or the like. */
export function closingSentences(text: string): string | undefined {
  const line = withoutDecoration(text).split("\n").at(-1) ?? "";
  if (structuralLine.test(line)) return undefined;
  const sentences = segmentsOf(line).map((segment) => segment.text);
  const start = sentences.findLastIndex((sentence) => widthOf(sentence.trim()) >= 40);
  return flatten(sentences.slice(Math.max(0, start)).join("")) || undefined;
}

/** The question that a message ends on. Options, or one brief line, may follow it. */
export function closingQuestion(text: string): string | undefined {
  const lines = withoutDecoration(text)
    .split("\n")
    .filter((line) => line.trim() !== "");
  const isProse = (line: string): boolean => !structuralLine.test(line);
  const last = lines.findLastIndex(isProse);
  const previous = lines.slice(0, Math.max(0, last)).findLastIndex(isProse);
  const asks = (line = ""): boolean =>
    /[?؟](?:[\s*_”")]|$)|？|[か까][。.]$/.test(line.replace(/`[^`]*`/g, "code").trim());
  const options = lines.slice(last + 1);
  const isBrief = last === lines.length - 1 && widthOf(lines[last] ?? "") < 80;
  if (asks(lines[last]) || options.some((line) => /[?？؟][*_\s]*$/.test(line)))
    return flatten(lines.slice(Math.max(0, last)).join("\n"));
  // Between the two there must be options: a question that is answered at once was rhetorical.
  return isBrief && last - previous > 2 && asks(lines[previous])
    ? flatten(lines.slice(previous).join("\n"))
    : undefined;
}
