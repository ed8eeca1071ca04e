import { normalizeDocument } from "./input.js";

function sharedStart(first: string, second: string): string {
  let length = 0;
  while (length < first.length && first[length] === second[length]) length++;
  return first.slice(0, length);
}

/**
 * Removes the indentation or `>` that every line has when a document is pasted from a terminal, a
 * heredoc or a mail. Any other text comes back as it is.
 */
export function withoutMargin(text: string): string {
  // An agent's terminal shows a bullet in the first line's margin.
  const lines = normalizeDocument(text)
    .replace(/^[⏺●] /, "  ")
    .split("\n");
  // A selection that starts at the first character leaves out that line's margin.
  const skipped = /^(?:#{1,6} |---\s*$)/.test(lines[0] ?? "") ? 1 : 0;
  const margins = lines.slice(skipped).flatMap((line) => {
    const margin = /^[ \t>]*/.exec(line)?.[0] ?? "";
    return margin === line ? [] : margin;
  });
  const margin = margins.length > 1 ? margins.reduce(sharedStart) : "";
  // Below a title, a quotation or one indented block is only content.
  const isContent = skipped === 1 && !lines.slice(1).some((line) => /^ +(?:#{1,6} |---\s*$)/.test(line));
  if (margin === "" || isContent) return text;
  return lines
    .map((line, index) => (index < skipped ? line : line.slice(sharedStart(margin, line).length)))
    .join("\n");
}
