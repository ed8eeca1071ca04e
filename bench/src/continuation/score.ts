// What the agent used after a cut shows what it carried across it: anything that had appeared before the
// cut, and that no later output showed it again. No labels are needed.

import { escapeRegExp, oneLine } from "../../../packages/core/src/system/index.js";
import { type Cut, type Entry, isOwnCall } from "./cuts.js";

export const measures = ["files", "commands", "names", "user"] as const;
/** From 0 to 1. A measure of which a cut needs nothing is absent. */
export type Scores = Partial<Record<(typeof measures)[number] | "size", number>>;

export interface Needs {
  files: Set<string>;
  commands: Set<string>;
  names: Set<string>;
  /** Each name with a word that it stood beside, so that a bare list of names earns nothing. */
  pairs: Set<string>;
  /** The start of each of the user's turns, in runs of four words. */
  requests: string[][];
}

const fileName =
  /^[\w.@~+/-]*\w\.(?:[cm]?[jt]sx?|go|mod|rs|py|rb|java|kt|swift|cs|c|h|cpp|php|sh|sql|mdx?|txt|jsonl?|ya?ml|toml|html|css|vue)$/;
const routine =
  /^(?:cd|ls|pwd|cat|sed|nl|head|tail|wc|rg|grep|find|echo|printf|sleep|true|set|test|for|if|then|else|fi|do|done|git (?:-C \S+ )?(?:status|diff|log|show|branch|add|commit|rev-parse))(?: |$)/;
const identifier =
  /^(?=.{6,60}$)(?:[A-Za-z]\w*(?:[a-z][A-Z]|[A-Za-z\d]_[A-Za-z])\w*|(?=.*\d)(?=.*[a-f])[\da-f]{7,40})$/;

function wordsOf(text: string): string[] {
  return text.match(/[\p{L}\p{N}_]+/gu) ?? [];
}

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return value && typeof value === "object" ? Object.values(value).flatMap(stringsIn) : [];
}

function scriptOf(entry: Entry): string {
  return entry.type === "command" && !entry.subagent
    ? entry.command.replace(/<<-?\s*['"]?(\w+)['"]?.*?\n\s*\1\b/gs, "")
    : "";
}

function filesOf(entry: Entry): string[] {
  const words =
    entry.type === "file" && !entry.subagent ? [entry.path] : scriptOf(entry).split(/[\s'"`=:;,()|<>]+/);
  return words.filter((word) => fileName.test(word));
}

function commandsOf(entry: Entry): string[] {
  const pieces =
    scriptOf(entry)
      .replace(/\\\n/g, " ")
      .match(/(?:"[^"]*"|'[^']*'|\d?>&\d|[^;&\n])+/g) ?? [];
  return pieces
    .map((piece) => oneLine(piece.replace(/ (?:\||\d?>).*/s, "")))
    .filter((command) => /^[\w./]\S* \S/.test(command) && !routine.test(command));
}

function holdsWhole(text: string, part: string): boolean {
  return new RegExp(`(?<![\\w-])${escapeRegExp(part)}(?![\\w-])`).test(text);
}

/** The conversation as plain text. Without output, each call is cut to its start. */
export function plainText(entries: readonly Entry[], withOutput: boolean): string {
  const lines = entries.flatMap((entry) => {
    if (entry.type === "user" || entry.type === "agent" || entry.type === "plan")
      return `${entry.type}: ${entry.text}`;
    if (!isOwnCall(entry)) return [];
    const { name, input, output } = entry.call;
    const given = stringsIn(input).join("\n");
    return withOutput ? `${name}: ${given}\n${output}` : `${name}: ${given.slice(0, 300)}`;
  });
  return lines.join("\n");
}

/** A file is known by its name, with its folder where the session has used that name in several. */
function fileLabeller(entries: readonly Entry[]): (path: string) => string {
  const folders = new Map<string, Set<string>>();
  for (const path of entries.flatMap(filesOf)) {
    const [name = "", folder] = path.split("/").reverse();
    if (folder && folder !== ".") folders.set(name, (folders.get(name) ?? new Set<string>()).add(folder));
  }
  return (path) => {
    const parts = path.split("/");
    return parts.slice((folders.get(parts.at(-1) ?? "")?.size ?? 0) > 1 ? -2 : -1).join("/");
  };
}

function runsOfFour(text: string): string[] {
  const words = wordsOf(text).slice(0, 100);
  return words.length < 4
    ? [words.join(" ")]
    : words.slice(3).map((_, index) => words.slice(index, index + 4).join(" "));
}

export function findNeeds({ before, after }: Cut): Needs {
  const past = plainText(before, true);
  const pastWords = wordsOf(past);
  const known = new Set(pastWords);
  const ran = new Set(before.flatMap(commandsOf));
  const labelOf = fileLabeller([...before, ...after]);
  const inPaths = new Set(wordsOf(after.flatMap(filesOf).join(" ")));
  const typed = before.flatMap((entry) => (entry.type === "user" && !entry.via ? entry.text : []));
  const requests = typed.filter((text, index) => typed.lastIndexOf(text) === index).map(runsOfFour);
  const needs: Needs = {
    files: new Set(),
    commands: new Set(),
    names: new Set(),
    pairs: new Set(),
    requests,
  };
  let shown = "";
  for (const entry of after) {
    for (const file of filesOf(entry).map(labelOf)) {
      if (holdsWhole(past, file) && !holdsWhole(shown, file)) needs.files.add(file);
    }
    for (const command of commandsOf(entry)) if (ran.has(command)) needs.commands.add(command);
    if (!isOwnCall(entry)) continue;
    for (const word of new Set(wordsOf(stringsIn(entry.call.input).join("\n")))) {
      if (identifier.test(word) && known.has(word) && !inPaths.has(word) && !shown.includes(word))
        needs.names.add(word);
    }
    shown += `\n${entry.call.output}`;
  }
  for (const [index, word] of pastWords.entries()) {
    if (needs.names.has(word))
      needs.pairs.add(`${pastWords[index - 1]} ${word}`).add(`${word} ${pastWords[index + 1]}`);
  }
  return needs;
}

/** The mean of the values that are defined. */
export function mean(values: readonly (number | undefined)[]): number | undefined {
  const defined = values.filter((value) => value !== undefined);
  return defined.length > 0 ? defined.reduce((sum, value) => sum + value, 0) / defined.length : undefined;
}

/** The share of each kind of need that a text holds. The latest request counts as much as all earlier ones. */
export function scoreText(text: string, needs: Needs): Scores {
  const flat = oneLine(text);
  const words = wordsOf(text);
  const spoken = ` ${words.join(" ")} `;
  const inContext = new Set(
    words.filter(
      (word, at) =>
        needs.pairs.has(`${words[at - 1]} ${word}`) || needs.pairs.has(`${word} ${words[at + 1]}`),
    ),
  );
  const share = (items: Iterable<string>, isHeld: (item: string) => boolean): number | undefined =>
    mean([...items].map((item) => Number(isHeld(item))));
  const requests = needs.requests.map((runs) => share(runs, (run) => spoken.includes(` ${run} `)));
  return {
    files: share(needs.files, (file) => holdsWhole(text, file)),
    commands: share(needs.commands, (command) => holdsWhole(flat, command)),
    names: share(needs.names, (name) => inContext.has(name)),
    user: mean([requests.at(-1), mean(requests.slice(0, -1))]),
    size: text.length,
  };
}

export function average(scores: readonly Scores[]): Scores {
  return Object.fromEntries(
    [...measures, "size" as const].map((key) => [key, mean(scores.map((each) => each[key]))]),
  );
}
