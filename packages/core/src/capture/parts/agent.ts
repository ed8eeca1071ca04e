import { clip } from "../../system/index.js";
import { listPart, type Part } from "../budget.js";
import type { CaptureContext } from "../context.js";
import type { AgentMessage } from "../digest/types.js";
import { shortenPaths } from "../paths.js";
import { flatten, withoutAnnouncements } from "../prose.js";
import { quoted } from "../quote.js";
import { nthIn, priorityOf, weights } from "../weights.js";
import { findDeadEnd } from "../words/cues.js";
import { scoreNovelty } from "../words/novelty.js";
import { segmentsOf } from "../words/segments.js";
import { widthOf } from "../words/terms.js";
import type { Turn } from "../words/turn.js";
import { passagePart } from "./passage.js";

/** A last message up to this long is quoted in the next action, and needs no section. */
export const briefMessage = 400;
const maxRemarks = 5;
/** A message up to this wide says too little to quote. */
const slight = 40;
const briefRemark = 280;
const fullRemark = 700;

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
  return index < 0 ? text : sentences.slice(Math.max(0, index - 1), index + 2).join("");
}

export function deadEndsPart(context: CaptureContext): Part {
  const texts: string[] = [];
  let reason = "";
  for (const message of context.digest.messages.filter(isDeadEnd).slice(-12)) {
    const words = quoted(flatten(deadEndOf(textOfMessage(message, context))), briefMessage);
    if (message.sign === "reason") reason = `${words} Then: `;
    else {
      texts.push(`${reason || (message.sign === "revert" ? "At a revert: " : "")}${words}`);
      reason = "";
    }
  }
  const items = texts.map((text, index) => {
    const age = texts.length - 1 - index;
    return { text, priority: age === 0 ? priorityOf("essential", 0.8) : nthIn("state", age) };
  });
  return listPart("failed", "Dead ends and reverts, in the agent's words", "dead end", items);
}

/** The start of a text, to the end of a sentence where one is near. */
function openingOf(text: string, max: number): string {
  if (text.length <= max) return text;
  const start = clip(text, max - 4);
  const end = /^.{100,}(?:(?<!\d)[.!?](?= )|[。！？])/.exec(start)?.[0];
  return end ? `${end} […]` : start.replace(/ \S{0,20}…$/, "…");
}

/** Of the agent's earlier messages: what it found in the turn under way, and its reports on other turns. */
function remarksPart(
  messages: readonly AgentMessage[],
  context: CaptureContext,
  turns: readonly Turn[],
): Part {
  const { session, turns: own, files } = context.digest;
  const requestAt = own.findLast(({ via }) => !via)?.at ?? 0;
  const hasReport =
    session.ending === "finished" && (context.digest.messages.at(-1)?.text.head.length ?? 0) > briefRemark;
  const alreadyQuoted = turns
    .slice(-50)
    .map(({ replyTo }) => replyTo)
    .join("\n");
  const candidates = messages.flatMap((message) => {
    const { at, sign, closesTurn } = message;
    const isLive = at > requestAt && !hasReport;
    const isLong = widthOf(message.text.head.slice(0, briefRemark + 1)) > briefRemark;
    // What the agent says between tool calls is out of date once it has reported on the turn.
    if (isDeadEnd(message) || !(isLive || closesTurn || sign || isLong)) return [];
    const whole = textOfMessage(message, context);
    const text = flatten(closesTurn ? whole : withoutAnnouncements(whole));
    if (widthOf(text) < (isLive || closesTurn ? slight : 3 * slight) || alreadyQuoted.includes(text))
      return [];
    return { at, text, isLive, isReport: closesTurn === true, followsFailure: sign !== undefined };
  });
  const novelty = scoreNovelty(candidates.map(({ text }) => text.slice(0, 400)));
  const chosen = candidates
    .map((candidate, index) => {
      const { text, isLive, isReport, followsFailure } = candidate;
      const { inLiveTurn, report, afterFailure, length, decay } = weights.remark;
      const bonus = (isLive ? inLiveTurn : 0) + (isReport ? report : 0) + (followsFailure ? afterFailure : 0);
      const substance = Math.min(1, widthOf(text) / briefRemark) * length;
      return {
        ...candidate,
        worth: (novelty[index]?.score ?? 0) + bonus + substance + decay ** (candidates.length - index),
      };
    })
    .sort((a, b) => b.worth - a.worth)
    .slice(0, maxRemarks)
    .map(({ at, text, isLive, isReport, followsFailure }, place) => {
      const number = turns.findLast((turn) => turn.at !== undefined && turn.at < at)?.number;
      const lead = number !== undefined && turns.length > 1 ? `On turn ${number}: ` : "";
      const isState = place < 2 && (followsFailure || (isLive && session.ending !== "finished"));
      // A report on a turn that changed nothing is all that is left of that turn.
      const nextAt = own.find((turn) => turn.at > at)?.at ?? at;
      const startAt = own.findLast((turn) => turn.at < at)?.at ?? 0;
      const isFinding = isReport && !files.some((file) => file.at > startAt && file.at < nextAt);
      const fuller = {
        text: lead + quoted(openingOf(text, fullRemark), fullRemark),
        priority: nthIn("spare", place + 8),
      };
      return {
        at,
        text: lead + quoted(openingOf(text, briefRemark), briefRemark),
        priority: nthIn(isState ? "state" : "spare", place + 2),
        fuller: text.length > briefRemark && (isFinding || isLive) ? fuller : undefined,
      };
    });
  return listPart(
    "other",
    "Earlier, the agent said (oldest first; may be out of date)",
    "remark",
    chosen.sort((a, b) => a.at - b.at),
  );
}

export function agentParts(context: CaptureContext, turns: readonly Turn[]): Part[] {
  const { messages, session, turns: own, files } = context.digest;
  const requestAt = own.at(-1)?.at ?? 0;
  const last = messages.findLast(({ at }) => at > requestAt);
  const promptAt = own.findLast(({ via }) => !via)?.at ?? 0;
  // "Fix all of them" can be carried on only with the message that listed them. An aside may have come since.
  const answered = messages
    .filter(({ at, closesTurn }) => session.ending !== "finished" && closesTurn && at < promptAt)
    .slice(-2)
    .findLast(({ text }) => text.head.length > briefMessage);
  const passages = [
    { message: last, noun: "the agent's last message", length: files.length === 0 ? 2500 : 1400 },
    { message: answered, noun: "the agent's last report before the latest request", length: 1200 },
  ].flatMap(({ message, noun, length }) => {
    const text = message ? textOfMessage(message, context) : "";
    if (text.length <= briefMessage) return [];
    const heading = `T${noun.slice(1)}`;
    return { message, part: passagePart({ role: "other", heading, text, noun, tier: "state", length }) };
  });
  const rest = messages.filter(
    (message) => message !== last && !passages.some((each) => each.message === message),
  );
  return [...passages.map(({ part }) => part), remarksPart(rest, context, turns)];
}
