import { findCode, opensFence } from "../../documents/markdown/fences.js";
import { compiled, isAscii } from "../../system/index.js";
import { widthOf } from "./terms.js";

/** A stretch of a text that is kept or cut whole. Segments tile the text. */
export interface Segment {
  text: string;
  /** A run of log, trace or code lines. */
  pasted: boolean;
}

const longSentence = 400;
/** Too short to stand alone: the "No." that answers the sentence before it. */
const fragment = 14;
const bullet = /^\s{0,8}(?:[-*•] |#{2,6} |\d{1,3}(?:[.)] |、))/;
const machineLine =
  /^\W{0,3}(?:\d{4}[-/]\d\d[-/]\d\d[T ]\d|\d\d:\d\d:\d\d|(?:TRACE|DEBUG|INFO|WARN(?:ING)?|ERROR|FATAL|PASS|FAIL)\b|npm (?:ERR|WARN|error|warn))|^\s+(?:at \S|File ")|^(?:@@|\+\+\+|---) |^\S+:\d+:|\b(?=[a-f]{0,6}\d)[\da-f]{8,}\b|[{}]\s*$|\);\s*$/;

function looksMachineMade(line: string): boolean {
  if (bullet.test(line) && !/[{};]\s*$/.test(line)) return false;
  const text = line.trim().slice(0, 300);
  const letters = text.match(isAscii(text) ? /[A-Za-z\s]/g : /[\p{L}\p{M}\s，。、]/gu)?.length ?? 0;
  return compiled(machineLine).test(line.slice(0, 300)) || letters < text.length * 0.7;
}

/** Lines that a program wrote come in runs, and look like code or start alike. */
function findPasted(lines: readonly string[]): boolean[] {
  const openings = lines.map((line) =>
    bullet.test(line) ? "" : line.slice(0, 40).replace(/\d+/g, "0").trim().slice(0, 10),
  );
  const counts = new Map<string, number>();
  for (const opening of openings) counts.set(opening, (counts.get(opening) ?? 0) + 1);
  const fenced = findCode(lines.map((line) => line.trimEnd()));
  const machine = lines.map((line, index) => {
    const opening = openings[index] ?? "";
    const alike = opening !== "" && (counts.get(opening) ?? 0) >= (fenced[index] ? 4 : 15);
    return opensFence(line) || alike || (line.trim() !== "" && looksMachineMade(line));
  });
  return machine.map(
    (is, index) => is && machine.slice(Math.max(0, index - 4), index + 5).filter(Boolean).length >= 4,
  );
}

/** Splits prose after each sentence, keeping every character. */
export function sentencesOf(line: string): string[] {
  const sentences: string[] = [];
  for (const sentence of line.split(
    /(?<=[.!?؟।] |[。！？])(?<!\b(?:e\.g|i\.e|z\. ?B|vs|etc)\. |^\s{0,8}\d{1,3}\. )(?=[^\s”」』）)])/,
  )) {
    const previous = sentences.at(-1);
    if (
      previous !== undefined &&
      Math.min(widthOf(sentence), widthOf(previous.slice(0, 50))) < fragment &&
      previous.length < longSentence
    ) {
      sentences[sentences.length - 1] += sentence;
    } else if (sentence.length <= longSentence) sentences.push(sentence);
    else
      sentences.push(
        ...(sentence.match(
          /[\s\S]{1,300}$|[\s\S]{80,300}(?:[,;:] |[，；、])|[\s\S]{80,300}\s|[\s\S]{1,300}/gu,
        ) ?? []),
      );
  }
  return sentences;
}

export function segmentsOf(text: string): Segment[] {
  const lines = text.split(/(?<=\n)/);
  const pasted = findPasted(lines);
  const segments: Segment[] = [];
  lines.forEach((line, index) => {
    const last = segments.at(-1);
    if (last && (line.trim() === "" || (last.pasted && pasted[index]))) last.text += line;
    else if (pasted[index]) segments.push({ text: line, pasted: true });
    else for (const sentence of sentencesOf(line)) segments.push({ text: sentence, pasted: false });
  });
  return segments;
}
