import type { CaptureContext } from "../context.js";
import { isScript } from "../digest/command-kinds.js";
import { isCheck, seemsToHaveWorked } from "../digest/results.js";
import { chainsOf, describeCommand } from "../digest/shell.js";
import type { Run, Step } from "../digest/types.js";
import { type Item, listPart, type Part } from "../part.js";
import { isAbsolute, locate, showPath } from "../paths.js";
import { phrases } from "../phrases.js";
import { code } from "../quote.js";
import type { RawText } from "../redactor.js";
import { nthIn, type Priority, weights } from "../weights.js";
import { liveStart } from "./ending.js";
import { touchedFiles } from "./files.js";
import { commandOf } from "./runs.js";
import type { Trail } from "./trail.js";

const { inUse } = weights;
const maxCommand = 220;
/** Run once for one purpose, or known to any agent. */
const notWorthNaming =
  /^(?:git (?:-C|add|commit|checkout|switch|reset|stash|tag)|rm|mv|cp|mkdir|chmod|p?kill|open|for|if|while|then|do|else)(?: |$)|<<|^\S+ = |^\w+=(?:\S*$|"?\$\()|^\W(?!\/)/;
/** Naming a command that changes something elsewhere would invite a second run. */
const changesSomething =
  /^\S+ (?:[\w-]+ )?(?:add|create|update|close|delete|remove|commit|send\S*|kill\S*|merge|init)(?: |$)/;

function isWorthNaming(chain: string): boolean {
  if (chain.length > maxCommand || chain.includes("\n") || notWorthNaming.test(chain)) return false;
  const { kind, reach } = describeCommand(chain);
  if (reach === "effect" || (kind === "other" && changesSomething.test(chain)))
    return chain.startsWith("git push");
  return kind === "test" || kind === "check" || kind === "other" || /^gh \w/.test(chain);
}

/** The commands that the agent ran most, and most lately. */
function commandsInUse(context: CaptureContext): { move: string; chain: string }[] {
  const { runs, steps } = context.digest;
  const stepped = steps.flatMap((step) => (step.type === "command" ? step.run : []));
  const all = [...new Set([...runs, ...stepped])]
    .filter(
      (run: Run) =>
        run.outcome !== "declined" &&
        run.exitCode !== 127 &&
        (isCheck(run) || isScript(run.bareKey) || seemsToHaveWorked(run)) &&
        (run.kind !== "look" || run.key.includes("gh ")),
    )
    .sort((a, b) => b.at - a.at);
  const scores = new Map<string, { move: string; chain: string; score: number }>();
  for (const [age, run] of all.entries()) {
    const { move, text } = commandOf(run, context);
    const chains = chainsOf(text);
    if (chains.some((chain) => chain.startsWith("cd "))) continue;
    for (const chain of chains) {
      const entry = scores.get(chain) ?? { move, chain, score: 0 };
      const weight = run.kind === "test" || run.kind === "check" ? inUse.check : 1;
      entry.score += weight / (1 + age / inUse.halfLife);
      scores.set(chain, entry);
    }
  }
  return [...scores.values()]
    .sort(
      (a, b) =>
        b.score / (b.chain.length + inUse.usualLength) - a.score / (a.chain.length + inUse.usualLength),
    )
    .filter(({ chain }) => isWorthNaming(chain))
    .slice(0, inUse.most);
}

/** A path at the start of a line, as a search, a listing or git's status prints it. */
const listedPath = /^[ MA?]{0,3}(?!\.\.\.)((?:\/|\.\/)?(?:[\w.@-]+\/)+[\w.@-]+\.[a-z]{1,5})(?=[: ]|$)/gm;

function listingOf(step: Step): RawText | undefined {
  if (step.type === "call") return step.kind === "search" ? step.output : undefined;
  // Paths that a command printed elsewhere are relative to that place.
  const isListing = step.type === "command" && step.run.kind === "look" && !step.run.directory;
  return isListing ? step.run.output : undefined;
}

/** The files that the live turn's last searches turned up most often. */
function filesFound({ digest, redactor }: CaptureContext): string[] {
  if (digest.session.ending === "finished") return [];
  const start = liveStart(digest);
  const listings = digest.steps.flatMap((step) => (step.at > start && listingOf(step)) || []);
  const scores = new Map<string, number>();
  for (const [age, listing] of listings.slice(-inUse.searches).reverse().entries()) {
    const paths = [...redactor.redactOutput(listing).matchAll(listedPath)].map(([, path = ""]) => path);
    // A search that finds everything points nowhere.
    const worth = 1 / Math.sqrt(paths.length) / (1 + age / inUse.halfLife);
    for (const path of paths) scores.set(path, (scores.get(path) ?? 0) + worth);
  }
  return [...scores].sort((a, b) => b[1] - a[1]).map(([path]) => path);
}

function priorityAt(index: number): Priority {
  if (index < inUse.first) return nthIn("state", index + 1);
  return nthIn(index < 3 * inUse.first ? "live" : "findings", index);
}

/** The commands and files that the work uses, apart from those that the trail shows. */
export function inUsePart(context: CaptureContext, trail?: Trail): Part {
  const commands = commandsInUse(context).map(
    ({ move, chain }, index): Item => ({
      group: move ? `Commands in ${code(move.slice("cd ".length, -" && ".length), 300)}` : "Commands",
      text: code(chain, maxCommand),
      priority: priorityAt(index),
      unless: trail?.showing(chain),
    }),
  );
  const changed = new Set(touchedFiles(context).map(({ path }) => path));
  const read = context.digest.reads
    .toReversed()
    .filter(({ path }) => !changed.has(locate(path, context).path))
    .map(({ path }) => showPath(path, context))
    // Files outside the tree are mostly the host's own, and their paths are long.
    .sort((a, b) => Number(isAbsolute(a.slice(1))) - Number(isAbsolute(b.slice(1))));
  const files = [...new Set(read)].slice(0, inUse.most).map(
    (text, index): Item => ({
      group: "Files read or searched",
      text,
      priority: isAbsolute(text.slice(1)) ? nthIn("findings", 3 * index + 6) : priorityAt(index),
      unless: trail?.showing(text),
    }),
  );
  const known = new Set([...read, ...[...changed].map((path) => code(path, 300))]);
  const found = [...new Set(filesFound(context).map((path) => showPath(path, context)))]
    .filter((text) => !known.has(text))
    .slice(0, inUse.found)
    .map(
      (text, index): Item => ({
        group: "Files that the last searches found",
        text,
        priority: nthIn("live", 2 * index + 2),
        unless: trail?.showing(text.slice(1, -1)),
      }),
    );
  const items = [...commands, ...files, ...found].filter(({ text }) => !context.isKnown(text));
  return listPart("other", phrases.inUseHeading, undefined, items);
}
