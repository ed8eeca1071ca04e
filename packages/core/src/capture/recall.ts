import type { SessionEvent, Sessions } from "../adapter/sessions.js";
import { readSession } from "../kit/transcripts/marks.js";
import { findEmails } from "../redaction/index.js";
import type { Place } from "../system/index.js";
import { clip, escapeRegExp } from "../system/index.js";
import { clipStart } from "./quote.js";
import { detach, Redactor } from "./redactor.js";
import { weights } from "./weights.js";

/** A redacted stretch of a transcript. */
export interface Passage {
  /** Who or what it is from. */
  from: "user" | "agent" | "command" | "plan" | "tasks" | "summary";
  /** How many turns the user had taken by then. */
  turn: number;
  text: string;
}

interface Hit extends Passage {
  score: number;
  at: number;
  /** Whether `text` has lost its start, and its end. */
  cut: [boolean, boolean];
}

/** The text kept on each side of a match until it is redacted, of which the outer half is never shown. */
const reach = 16_384;
const passageLength = 700;

function sourceOf(event: SessionEvent): [Passage["from"], string] | undefined {
  switch (event.type) {
    case "user":
      return ["user", event.about ? `(${event.about})\n${event.text}` : event.text];
    case "agent":
    case "plan":
      return [event.type, event.text];
    case "command":
      return ["command", `$ ${event.command}\n${event.output}`];
    case "tasks":
      return [
        "tasks",
        event.tasks
          .map(({ status, title, description }) => `${status}: ${title} ${description ?? ""}`)
          .join("\n"),
      ];
    case "compaction":
      return ["summary", event.summary ?? ""];
    default:
      return undefined;
  }
}

/** Where the most keywords stand close together, or -1. */
function bestMatch(text: string, patterns: readonly RegExp[]): number {
  const starts = patterns.map((pattern) => text.search(pattern)).filter((index) => index >= 0);
  const near = (index: number): number =>
    patterns.filter((pattern) => pattern.test(text.slice(Math.max(0, index - 200), index + 400))).length;
  return starts.sort((a, b) => near(b) - near(a))[0] ?? -1;
}

function toPassage(
  { from, turn, text: raw, cut }: Hit,
  patterns: readonly RegExp[],
  redactor: Redactor,
): Passage[] {
  const clean = from === "user" ? redactor.redact(raw) : redactor.redactOutput(raw);
  const text = clean.slice(cut[0] ? reach / 2 : 0, cut[1] ? -reach / 2 : undefined).trim();
  // A match inside a secret is gone by now, so a search cannot confirm a guess at one.
  const index = bestMatch(text, patterns);
  if (index < 0) return [];
  const before = clipStart(text.slice(0, index), Math.max(200, passageLength - (text.length - index)));
  return [{ from, turn, text: before + clip(text.slice(index), passageLength - before.length) }];
}

/** The passages of a transcript that hold most of the keywords, in the order they were said. */
export async function findPassages(
  sessions: Sessions,
  path: string,
  keywords: readonly string[],
  { limit, ...options }: Place & { id?: string; limit: number },
): Promise<Passage[]> {
  const patterns = [...new Set(keywords.flatMap((keyword) => keyword.split(/\s+/)).filter(Boolean))].map(
    (word) =>
      new RegExp(`${escapeRegExp(word.normalize("NFC"))}|${escapeRegExp(word.normalize("NFD"))}`, "i"),
  );
  const typedEmails = new Set<string>();
  const byScore = (a: Hit, b: Hit): number => b.score - a.score || b.at - a.at;
  let hits: Hit[] = [];
  let turn = 0;
  let at = 0;
  const onEvent = (event: SessionEvent): void => {
    const [from, text] = sourceOf(event) ?? [];
    if (!from || !text) return;
    if (event.type === "user") {
      turn++;
      if (typedEmails.size < 1000) for (const email of findEmails(event.text)) typedEmails.add(detach(email));
    }
    const matches = patterns.filter((pattern) => pattern.test(text)).length;
    const score = matches + weights.recall[from];
    if (matches === 0 || score < (hits[2 * limit - 1]?.score ?? 0)) return;
    const index = bestMatch(text, patterns);
    const around = detach(text.slice(Math.max(0, index - reach), index + reach));
    const hit: Hit = {
      from,
      turn,
      at: at++,
      score,
      text: around,
      cut: [index > reach, index + reach < text.length],
    };
    const isOutdated = (other: Hit): boolean =>
      other.text === around || (from === "tasks" && other.from === from);
    hits = [hit, ...hits.filter((other) => !isOutdated(other))].sort(byScore).slice(0, 2 * limit);
  };
  await readSession(sessions, path, { ...options, onEvent });

  const redactor = new Redactor(typedEmails);
  return hits
    .flatMap((hit) => toPassage(hit, patterns, redactor).map((passage) => ({ passage, at: hit.at })))
    .slice(0, limit)
    .sort((a, b) => a.at - b.at)
    .map(({ passage }) => passage);
}
