import { isPlaceholder } from "./placeholders.js";
import type { Span } from "./rule.js";
import { isSecretWord, kindOfSetting } from "./settings.js";

interface Cell {
  value: string;
  start: number;
}

function cellsOf(row: string, offset: number): Cell[] {
  let start = offset;
  return row.split("|").map((raw) => {
    const value = raw.trim().replace(/^(`|\*\*)(.{1,8192})\1$/, "$2");
    const cell = { value, start: start + raw.indexOf(value) };
    start += raw.length + 1;
    return cell;
  });
}

const labelWord = /pass|pwd|secret|token|key/i;

function isLabel(cell: Cell | undefined): cell is Cell {
  return (
    cell !== undefined &&
    cell.value.length < 40 &&
    /^[\w -]*(?:pass|pwd|secret|token|key)[a-z]*$/i.test(cell.value)
  );
}

/** Finds secrets in tables drawn with `|`, named by their column's header or by the cell to their left. */
export function findInTables(text: string): Span[] {
  const spans: Span[] = [];
  let header: Cell[] = [];
  let previousEnd = Number.NEGATIVE_INFINITY;
  for (const { 0: row, index } of text.matchAll(/\|[^\n]{1,8192}/g)) {
    const isHeader = index - previousEnd > 12;
    previousEnd = index + row.length;
    if (isHeader) header = [];
    if (header.length === 0 && !labelWord.test(row)) continue;
    const cells = cellsOf(row, index);
    if (isHeader) header = cells;
    for (const [column, { value, start }] of cells.slice(0, -1).entries()) {
      const labels = [isHeader ? undefined : header[column], cells[column - 1]].filter(isLabel);
      const label = labels.find((cell) => isSecretWord(cell.value, value, false));
      if (label && !/\s/.test(value) && !isPlaceholder(value) && !/^[\da-f]{7}$/.test(value)) {
        spans.push({ start, end: start + value.length, kind: kindOfSetting(label.value) });
      }
    }
  }
  return spans;
}
