import { bareBlock, blocksOf } from "../blocks.js";
import { phrases } from "../phrases.js";
import { blockQuote } from "../quote.js";

/** One thing that the user said, redacted. */
export interface Turn {
  /** Its place among all the turns of the work. A gap in the numbers is a turn that was cut. */
  number: number;
  text: string;
  /** What it responds to, as a phrase of ours on one line. */
  replyTo?: string;
  /** Its position among this session's events. */
  at?: number;
  /** The agent only replied to it, as it does to a rule and not to a chore. */
  noted?: boolean;
  /** The agent had reported on the turn before. */
  followsReport?: boolean;
  /** From an earlier session. */
  inherited?: boolean;
}

/** A reply up to this long cannot be understood without the message before it. */
export const bareReply = 20;
export const questionMark = /[?？؟]/;
const label = new RegExp(`^(?:${phrases.openingRequest}|${phrases.latestRequest})(?:\\. |$)`);
const inheritedNote = new RegExp(`^Turns? [\\d–, ]+ (?:${phrases.oneEarlierTurn}|${phrases.earlierTurns})`);

/** Whether the turn answers a question tool, declines a call or approves a plan. */
export function isDecision({ replyTo }: Turn): boolean {
  return replyTo !== undefined && !replyTo.startsWith(phrases.reply);
}

export function latestRequest(turns: readonly Turn[]): Turn | undefined {
  return turns.findLast(({ replyTo }) => replyTo !== phrases.toBaton);
}

export function renderTurn(number: number, lead: string, text: string): string {
  const marker = `${number}. `;
  const indent = " ".repeat(marker.length);
  const quote = blockQuote(text, indent);
  return lead ? `${marker}${lead}:\n${quote}` : marker + quote.slice(indent.length);
}

/** Says which numbers are not this session's. */
export function renderInherited(turns: readonly Turn[]): string {
  const spans: [number, number][] = [];
  turns.forEach(({ number, inherited }, index) => {
    const last = spans.at(-1);
    if (inherited && last && turns[index - 1]?.inherited) last[1] = number;
    else if (inherited) spans.push([number, number]);
  });
  const numbers = spans.map(([first, last]) => (first === last ? first : `${first}–${last}`)).join(", ");
  if (numbers === "") return "";
  return /\D/.test(numbers)
    ? `Turns ${numbers} ${phrases.earlierTurns}`
    : `Turn ${numbers} ${phrases.oneEarlierTurn}`;
}

/** Whether a section was written by `renderTurn`. */
export function holdsTurns(section: string): boolean {
  return /^\d+\. (?:>|.*:\n +>)/m.test(section);
}

/** Reads a `user` section back. In one that Baton did not write, each item or paragraph is a turn. */
export function parseTurns(section: string): Turn[] {
  const turns: Turn[] = [];
  const spans = [...(inheritedNote.exec(section)?.[0] ?? "").matchAll(/(\d+)(?:–(\d+))?/g)];
  for (const block of blocksOf(section)) {
    if (inheritedNote.test(block)) continue;
    const lines = bareBlock(block).split("\n");
    const hasLead = lines.length > 1 && !lines[0]?.startsWith(">") && lines[0]?.endsWith(":");
    const quote = lines.slice(hasLead ? 1 : 0);
    const isQuote = quote.every((line) => line.startsWith(">"));
    const text = (isQuote ? quote.map((line) => line.replace(/^> ?/, "")) : lines).join("\n");
    const replyTo = (isQuote && hasLead && lines[0]?.slice(0, -1).replace(label, "")) || undefined;
    const number = Math.max(Number(/^\d+(?=\. )/.exec(block)?.[0] ?? 0), (turns.at(-1)?.number ?? 0) + 1);
    const inherited = spans.some(
      ([, first, last = first]) => number >= Number(first) && number <= Number(last),
    );
    if (text.trim() !== "") turns.push({ number, text, replyTo, inherited });
  }
  return turns;
}
