import type { SessionCall, SessionEvent, Sessions } from "../adapter/sessions.js";
import { readSession } from "../kit/transcripts/marks.js";
import { findEmails } from "../redaction/index.js";
import type { Place } from "../system/index.js";
import { clip, escapeRegExp } from "../system/index.js";
import { SecretFiles, withheld } from "./digest/secret-files.js";
import { describeInput } from "./digest/trail-log.js";
import { clipStart } from "./quote.js";
import { detach, Redactor, withoutBareValue } from "./redactor.js";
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
const maxPlan = 100_000;

type Source = [from: Passage["from"], text: string];

function sourceOf(event: SessionEvent, secrets: SecretFiles): Source | undefined {
  switch (event.type) {
    case "user":
      return [
        "user",
        [event.about && `(${event.about})`, event.text, ...(event.attachments ?? [])]
          .filter(Boolean)
          .join("\n"),
      ];
    case "agent":
      return ["agent", event.text];
    case "plan":
      return ["plan", `The ${event.approved ? "approved" : "proposed"} plan:\n${event.text}`];
    case "command":
      return ["command", `$ ${event.command}\n${secrets.outputOfCommand(event.command, event.output)}`];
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

/** Any tool's call is a `command` passage, which starts with the tool's name where a shell's has `$`. */
function sourceOfCall(call: SessionCall, secrets: SecretFiles): Source {
  const input = Object.entries(call.input).map(
    ([key, value]) =>
      `${key}: ${typeof value === "string" ? withoutBareValue(value) : JSON.stringify(value)}`,
  );
  const shown = call.kind === "other" ? describeInput(call) : input.join("\n");
  return ["command", `${call.name} ${shown}\n${secrets.outputOfCall(call)}`];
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
  if (from === "plan") return [{ from, turn, text }];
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
  const secrets = new SecretFiles();
  /** Whether the events since the last call already hold all of the next one. */
  let told = false;
  /** A secrets file that those events read or wrote. */
  let secretPath: string | undefined;
  const search = ([from, text]: Source): void => {
    const matches = patterns.filter((pattern) => pattern.test(text)).length;
    const score = matches + weights.recall[from];
    if (matches === 0 || score < (hits[2 * limit - 1]?.score ?? 0)) return;
    const index = bestMatch(text, patterns);
    // A plan is given whole.
    const span = from === "plan" ? maxPlan : reach;
    const around = detach(text.slice(Math.max(0, index - span), index + span));
    const hit: Hit = {
      from,
      turn,
      at: at++,
      score,
      text: around,
      cut: [index > span, index + span < text.length],
    };
    const isOutdated = (other: Hit): boolean =>
      other.text === around ||
      (other.from === from && (from === "tasks" || (from === "plan" && other.turn >= turn - 1)));
    hits = [hit, ...hits.filter((other) => !isOutdated(other))].sort(byScore).slice(0, 2 * limit);
  };
  await readSession(sessions, path, {
    ...options,
    onEvent(event) {
      if (event.type === "user") {
        turn++;
        if (typedEmails.size < 1000)
          for (const email of findEmails(event.text)) typedEmails.add(detach(email));
      }
      if (event.type === "file" && secrets.holds(event.path)) secretPath = event.path;
      told ||= event.type === "command" || event.type === "plan" || event.type === "tasks";
      const source = sourceOf(event, secrets);
      if (source) search(source);
    },
    onCall(call) {
      if (secretPath || secrets.isInputOf(call.input))
        search(["command", `${call.name} ${secretPath ?? ""}\n${withheld}`]);
      else if (call.kind !== "event" || !told) search(sourceOfCall(call, secrets));
      [told, secretPath] = [false, undefined];
    },
    onNotice: ({ from, text }) =>
      search([
        "agent",
        `(From ${from === "agent" ? "another agent" : `the ${from}`}, not from the user)\n${text}`,
      ]),
  });

  const redactor = new Redactor(typedEmails);
  return hits
    .flatMap((hit) => toPassage(hit, patterns, redactor).map((passage) => ({ passage, at: hit.at })))
    .slice(0, limit)
    .sort((a, b) => a.at - b.at)
    .map(({ passage }) => ({ ...passage, text: redactor.removeKnown(passage.text) }));
}
