import type { Section } from "../../model/index.js";
import { clip } from "../../system/index.js";
import { readLabel } from "./labels.js";
import { dedent, indentOf, joinLines, type Line, linePrefix, linesOf, listItem } from "./lines.js";
import { type Sense, senseOf } from "./meaning.js";
import { findTerms, saysNothing, wordList, wordsOf } from "./words.js";

/** Text for a missing section, and where it was copied from. */
export interface Copy {
  text: string;
  from: string;
}

/** Finds text at one line of a section. */
export type Finder = (line: string, below: () => string[]) => string | undefined;

const maxCopiedLines = 30;
const sentenceBreak = /(?<=[.!?]\*{0,2}) +(?=[\p{Lu}*])|(?<=。)(?![*_])/u;

/** The lines that belong to the one above them: its wrapped text, its sub-items, or the block that it announces. */
function continuation(lines: readonly Line[], at: number): string[] {
  const own = lines[at]?.text ?? "";
  const announces = /[:：]\**$|^#|^\*\*[^*]*\*\*$/.test(own.trim());
  const taken: string[] = [];
  for (const { text, fenced } of lines.slice(at + 1, at + 1 + maxCopiedLines)) {
    const started = taken.some((line) => line !== "");
    if (text.trim() === "" && !fenced && (started || !announces)) return taken;
    const isOuter = !fenced && text.trim() !== "" && indentOf(text) <= indentOf(own);
    if (isOuter && (listItem.test(own) || text.startsWith("#"))) return taken;
    if (own.startsWith("|") !== text.startsWith("|") && !announces) return taken;
    if (
      isOuter &&
      !text.startsWith("|") &&
      started === announces &&
      !listItem.test(text) &&
      readLabel(text)?.rest
    )
      return taken;
    taken.push(text);
  }
  // A code block that the limit would cut open stays out.
  const isCut = lines[at + maxCopiedLines]?.fenced && lines[at + 1 + maxCopiedLines]?.fenced;
  return isCut
    ? taken.slice(
        0,
        lines.slice(at + 1).findIndex(({ fenced }) => fenced),
      )
    : taken;
}

export function search(sections: readonly Section[], find: Finder): Copy | undefined {
  for (const { heading, text: body } of sections) {
    const lines = linesOf(body);
    for (const [at, { text: line, fenced }] of lines.entries()) {
      const text = fenced ? undefined : find(line, () => dedent(continuation(lines, at)));
      if (text && !saysNothing(text))
        return {
          text,
          from:
            heading === ""
              ? "the opening text"
              : `“${clip(heading.replace(/ ?[(（[【].*|[)）\]】]/g, ""), 60)}”`,
        };
    }
  }
  return undefined;
}

/** A label at the start of a line, a bullet, a table row or a sentence. */
export function labelled(accepts: (sense: Sense) => boolean): Finder {
  return (line, below) => {
    if (!/[:：|*]/.test(line)) return undefined;
    const row = line.replace(
      /^\|([^|]{1,60})\|([^|]+)\|\s*$/,
      (_, name, value) => `${name.trim()}: ${value}`,
    );
    const sentences = row.replace(linePrefix, "").replace(/^#+ /, "").split(sentenceBreak);
    for (const [index, sentence] of sentences.slice(0, 20).entries()) {
      const label = readLabel(sentence);
      const sense = label && senseOf(label.name);
      if (!sense || !accepts(sense)) continue;
      const text = [label.rest, ...sentences.slice(index + 1)].join(" ").trim();
      return row === line ? joinLines([text, ...below()]) : text;
    }
    return undefined;
  };
}

/** From a sentence that begins with one of these phrases. */
export function sentenceWith(openers: "goalOpeners" | "nextOpeners"): Finder {
  return (line, below) => {
    const sentences = line.replace(linePrefix, "").split(sentenceBreak);
    const at = sentences.findIndex((sentence) => {
      // Joined up, "Next.js" is no longer the word "next".
      const words = wordsOf(sentence.slice(0, 50).replace(/(?<=\w)[./-](?=\w)/g, "")).slice(0, 6);
      const [opener] = findTerms(words, wordList(openers));
      return opener?.start === 0;
    });
    return at === -1 ? undefined : joinLines([sentences.slice(at).join(" "), ...below()]);
  };
}

/** The start of a list item or subheading, with what belongs to it. */
export function item(pattern: RegExp): Finder {
  return (line, below) => {
    if (!pattern.test(line) || /^[^\p{L}]*\[[xX]\]|~~|✅/u.test(line)) return undefined;
    if (line.match(/\([^()]*\)/g)?.some((aside) => senseOf(aside.slice(1, -1))?.meaning === "deferred"))
      return undefined;
    return joinLines([line.replace(linePrefix, "").replace(/^#+ /, ""), ...below()]);
  };
}

/** A table's head and its first row. */
export const firstRow: Finder = (line, below) =>
  line.startsWith("|") ? [line, ...below().slice(0, 2)].join("\n") : undefined;
