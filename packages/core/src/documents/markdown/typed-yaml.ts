// People leave values such as `Fix #42`, `[WIP] Cart` and `Fix: the cart` unquoted, and mean all of the line.
// YAML would cut the first short without a word, and refuse the others.

const keyLine = /^( *)("[^"]{1,80}"|[^\s:#"'[{-][^:#]{0,80}):(?: +|$)/;
const itemLine = /^( *- +)(?:([^\s:#"'[{]{1,80}): +)?(?=\S)/;
const blockScalar = /^[|>][+\-\d]{0,2}(?:\s+#.*)?$/;
const enclosed = /^(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*'(?!')|\[[^[\]"']*\])/;

function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}

/** Only `# note` after one word, or after nothing, is taken for a comment. A title never has one. */
function losesTextAtHash(value: string, key = ""): boolean {
  if (!/(?:^|\s)#/.test(value)) return false;
  return /^(?:title|summary)$/i.test(key) || !/^(?:[^\s#]\S*\s+)?#+(?:$|\s+[^\s\d])/.test(value);
}

function isMeantAsText(value: string, key: string | undefined, aliases: ReadonlySet<string>): boolean {
  if (value.startsWith("{{")) return true;
  if (/^["'[{]/.test(value)) {
    const [whole] = enclosed.exec(value.slice(0, 2000)) ?? [];
    return whole !== undefined && !/^(?:$|:|\s+#(?:\s|$))/.test(value.slice(whole.length));
  }
  // Real anchors and aliases stay, to be refused.
  if (value.startsWith("&")) return !aliases.has(value.slice(1).split(/\s/, 1)[0] ?? "");
  if (value.startsWith("*")) return !/^\*[\w-]+$/.test(value);
  if (/^[`@%!|>]/.test(value) || losesTextAtHash(value, key)) return true;
  return key !== undefined && !value.startsWith("#") && /: |:$|^[-?] /.test(value);
}

/** Quotes the values that YAML would not read as they were meant. Every line keeps its number. */
export function quoteTypedValues(source: string): string {
  if (source.trimStart().startsWith("{")) return source;
  const aliases = new Set(source.match(/(?<=\*)[\w-]+/g));
  const lines = source.split("\n");
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] ?? "";
    const [opening, margin = "", key] = itemLine.exec(line) ?? keyLine.exec(line) ?? [];
    if (opening === undefined) continue;
    const first = line.slice(opening.length).trim();
    const indent = key === undefined ? indentOf(line) : margin.length;
    const isInside = (below: string): boolean => below.trim() === "" || indentOf(below) > indent;
    let end = index + 1;
    while (end < lines.length && isInside(lines[end] ?? "")) end++;
    const below = lines.slice(index + 1, end).flatMap((one) => one.trim() || []);
    // Prose that wraps may hold a colon, but does not start with a key.
    const opensEntry = (one: string): boolean =>
      /^(?:-|[\w-]+:)(?: |$)/.test(one) || (/^(?:#|$)/.test(first) && keyLine.test(one));
    const isNested = !/^["'[{]/.test(first) && below.some(opensEntry);
    if (!blockScalar.test(first)) {
      if (isNested) continue;
      const value = [first, ...below.filter((one) => !/^#(?:\s|$)/.test(one))].join(" ").trim();
      if (isMeantAsText(value, key, aliases)) {
        lines.fill("", index, end);
        lines[index] = `${opening.trimEnd()} ${JSON.stringify(value)}`;
      }
    }
    index = end - 1;
  }
  return lines.join("\n");
}
