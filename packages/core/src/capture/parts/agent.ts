import { clip } from "../../system/index.js";
import type { CaptureContext } from "../context.js";
import type { AgentMessage } from "../digest/types.js";
import { type Item, listPart, type Part } from "../part.js";
import { shortenPaths } from "../paths.js";
import { phrases } from "../phrases.js";
import { flatten, withoutAnnouncements } from "../prose.js";
import { quoted } from "../quote.js";
import { nthIn, type Tier, weights } from "../weights.js";
import { findDeadEnd } from "../words/cues.js";
import { scoreNovelty } from "../words/novelty.js";
import { findNewWork } from "../words/requests.js";
import { segmentsOf } from "../words/segments.js";
import { widthOf } from "../words/terms.js";
import { latestRequest, type Turn } from "../words/turn.js";
import { closingMessage, lastRequest, liveStart } from "./ending.js";
import { passagePart } from "./passage.js";
import type { Trail } from "./trail.js";

/** A last message up to this long is quoted in the next action, and needs no section. */
export const briefMessage = 400;
/** A message up to this wide says too little to quote. */
const slight = 40;
const briefRemark = 280;
const fullRemark = 1200;
/** Words by which a request leans on what the agent said. Other languages are always taken to. */
const pointsBack = /\b(?:th[ae]t|these|those|them|all|both|above|issues|findings|\d)\b|[^\P{L}a-z]/iu;

export function textOfMessage({ text }: AgentMessage, context: CaptureContext): string {
  return shortenPaths(context.redactor.redactOutput(text), context).trim();
}

function isDeadEnd({ sign }: AgentMessage): boolean {
  return sign !== undefined && sign !== "after-failure";
}

/** The sentence that gives an approach up, with its neighbours, which usually hold the reason. */
function deadEndOf(text: string): string {
  if (text.length <= briefMessage) return text;
  const sentences = segmentsOf(text).map((segment) => segment.text);
  const index = sentences.findIndex((sentence) => findDeadEnd(sentence) >= 0);
  if (index < 0) return text;
  const around = sentences.slice(Math.max(0, index - 1), index + 2).join("");
  return around.length <= briefMessage ? around : (sentences[index] ?? "");
}

export function deadEndsPart(context: CaptureContext): Part {
  const items: Item[] = [];
  const messages = context.digest.messages.filter(isDeadEnd);
  let reason = "";
  for (const [index, message] of messages.entries()) {
    const whole = textOfMessage(message, context);
    const words = quoted(flatten(deadEndOf(whole)), briefMessage);
    const age = messages.length - 1 - index;
    // "Now fix the docs" may follow a revert, and says nothing of it.
    if (message.sign === "revert" && reason === "" && withoutAnnouncements(whole) === "") continue;
    if (message.sign === "reason") reason = `${words} Then: `;
    else {
      const text = `${reason || (message.sign === "revert" ? "At a revert: " : "")}${words}`;
      items.push({ text, priority: nthIn(age < weights.remark.deadEnds ? "state" : "findings", 2 * age) });
      reason = "";
    }
  }
  return listPart("failed", phrases.deadEndsHeading, "dead end", items);
}

/** The start of a text, to the end of a sentence where one is near. */
function openingOf(text: string, max: number): string {
  if (text.length <= max) return text;
  const start = clip(text, max - 4);
  const end = /^.{100,}(?:(?<!\d)[.!?](?= )|[。！？])/.exec(start)?.[0];
  return end ? `${end} […]` : start.replace(/ \S{0,20}…$/, "…");
}

/** What the agent found and reported before the live turn, apart from the messages in `shown`. */
export function remarksPart(
  context: CaptureContext,
  turns: readonly Turn[],
  trail: Trail,
  shown: ReadonlySet<number>,
): Part {
  const { messages, session } = context.digest;
  const start = session.ending === "finished" ? Number.POSITIVE_INFINITY : liveStart(context.digest);
  const repliedTo = turns
    .slice(-50)
    .map(({ replyTo }) => replyTo)
    .join("\n");
  const candidates = messages.flatMap((message) => {
    const { at, closesTurn } = message;
    const unless = trail.showing(at);
    if (isDeadEnd(message) || shown.has(at) || (at > start && unless.length > 0)) return [];
    const whole = textOfMessage(message, context);
    const text = flatten(closesTurn ? whole : withoutAnnouncements(whole));
    return widthOf(text) < slight || repliedTo.includes(text) ? [] : { ...message, text, unless };
  });
  const novelty = scoreNovelty(candidates.map(({ text }) => text.slice(0, 400)));
  const { report, afterFailure, length, decay } = weights.remark;
  const items = candidates
    .flatMap((candidate, index) => {
      const { text, closesTurn, sign } = candidate;
      const { score = 0, kind } = novelty[index] ?? {};
      const bonus =
        (closesTurn ? report : 0) + (sign ? afterFailure : 0) + decay ** (candidates.length - index);
      return kind === "repeat"
        ? []
        : { ...candidate, worth: score + bonus + Math.min(1, widthOf(text) / briefRemark) * length };
    })
    .sort((a, b) => b.worth - a.worth)
    .map(({ at, text, unless }, place) => {
      const number = turns.findLast((turn) => turn.at !== undefined && turn.at < at)?.number;
      const lead = number !== undefined && turns.length > 1 ? `On turn ${number}: ` : "";
      const show = (max: number): string => lead + quoted(openingOf(text, max), max);
      const fuller = { text: show(fullRemark), priority: nthIn("earlier", 4 * place) };
      return { at, unless, text: show(briefRemark), priority: nthIn("findings", 2 * place), fuller };
    });
  return listPart(
    "other",
    phrases.remarksHeading,
    undefined,
    items.sort((a, b) => a.at - b.at),
  );
}

/** The agent's closing message and the report that the latest request answers, where they are long. */
export function reportParts(
  context: CaptureContext,
  turns: readonly Turn[],
): { leanedOn: Part[]; others: Part[]; shown: Set<number> } {
  const { digest, budget } = context;
  const closing = closingMessage(digest);
  const askedAt = lastRequest(digest)?.at ?? 0;
  // "Fix all of them" can be carried on only with the message that listed them. An aside may have come since.
  const lastReports = digest.messages
    .filter(({ at, closesTurn }) => digest.session.ending !== "finished" && closesTurn && at < askedAt)
    .slice(-2);
  const answered = lastReports.findLast(({ text }) => text.head.length > briefMessage);
  const answeredHeading =
    answered === lastReports.at(-1) ? phrases.answeredHeading : phrases.earlierReportHeading;
  const standsAlone =
    digest.plans.some(({ at }) => at > (answered?.at ?? 0)) ||
    ((findNewWork(turns)?.turn.at ?? 0) > (answered?.at ?? 0) &&
      !pointsBack.test(latestRequest(turns)?.text ?? ""));
  const reports: [AgentMessage | undefined, string, Tier, number][] = [
    [closing, phrases.lastMessageHeading, "plan", weights.share.lastMessage],
    [answered, answeredHeading, standsAlone ? "findings" : "plan", weights.share.answered],
  ];
  const parts = reports.flatMap(([message, heading, tier, share]) => {
    const text = message ? textOfMessage(message, context) : "";
    if (text.length <= briefMessage) return [];
    const noun = heading.replace(/^./, (letter) => letter.toLowerCase());
    return passagePart({
      role: "other",
      heading,
      lead: message === answered ? "Said before the latest steps, which may have overtaken it:" : undefined,
      text,
      noun,
      tier,
      length: budget * share,
      rest: "findings",
    });
  });
  // What a request such as "fix all of them" means must be read before the steps that carry it out.
  const leanedOn = parts.filter(({ heading }) => heading === answeredHeading && !standsAlone);
  const others = parts.filter((part) => !leanedOn.includes(part));
  return { leanedOn, others, shown: new Set([closing, answered].flatMap((message) => message?.at ?? [])) };
}
