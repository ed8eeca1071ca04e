const fenceOpening = /^([ \t]*(?:(?:[-*+]|\d{1,9}[.)]) +)?)(`{3,}(?=[^`]*$)|~{3,})/;
const fenceClosing = /^([ \t]*)(`{3,}|~{3,})[ \t]*$/;

export function opensFence(line: string): boolean {
  return fenceOpening.test(line.slice(0, 1000));
}

function findClosing(lines: readonly string[], start: number): number {
  const [, margin = "", fence = ""] = fenceOpening.exec(lines[start]?.slice(0, 1000) ?? "") ?? [];
  for (let index = start + 1; index < lines.length; index++) {
    const [, indent = "", marks] = fenceClosing.exec(lines[index] ?? "") ?? [];
    if (marks?.startsWith(fence) && indent.length <= margin.length + 3) return index;
  }
  return -1;
}

/**
 * Which lines are part of a closed code fence. Unlike in CommonMark, a fence that is never closed
 * hides nothing, so one stray line cannot swallow the sections after it.
 */
export function findCode(lines: readonly string[]): boolean[] {
  const code = lines.map(() => false);
  for (let index = 0; index < lines.length; index++) {
    if (!opensFence(lines[index] ?? "")) continue;
    const closing = findClosing(lines, index);
    if (closing < 0) break;
    code.fill(true, index, closing + 1);
    index = closing;
  }
  return code;
}
