import { oneLine } from "../../system/index.js";
import type { CaptureContext } from "../context.js";
import type { Part } from "../part.js";
import { shortenPaths } from "../paths.js";
import { phrases } from "../phrases.js";
import { weights } from "../weights.js";
import type { Turn } from "../words/turn.js";
import { passagePart } from "./passage.js";

const sectionStart = /^(?=\d{1,2}\. \S.{0,60}:\**\s*$|#{1,3} )/m;
/** Sections that a successor can read off the repository. */
const background = /^.{0,8}(?:key technical concepts|files and code)/i;
/** Sections that are true only until the work moves on. */
const fleeting = /^.{0,8}(?:pending tasks|current work|(?:optional )?next steps?)/i;

/** Whether the summary quotes the user on something that the transcript does not have. */
function quotesLostTurns(summary: string, turns: readonly Turn[]): boolean {
  const said = oneLine(turns.map(({ text }) => text).join("\n")).toLowerCase();
  const quotes = summary
    .split(sectionStart)
    .filter((section) => /^.{0,8}(?:all )?user messages/i.test(section));
  const starts = [...quotes.join("").matchAll(/^\s*(?:[-*]|\d+\.) ["“]([^"”\n]{20})/gm)];
  return starts.some(([, start = ""]) => !said.includes(oneLine(start).toLowerCase()));
}

/** The last compaction's summary, where it knows what the rest does not: lost turns, or the turn under way. */
export function summaryParts(context: CaptureContext, turns: readonly Turn[]): Part[] {
  const { summary, session, turns: own } = context.digest;
  if (!summary) return [];
  const text = shortenPaths(context.redactor.redactOutput(summary.text), context);
  const standsIn = summary.replacesTurns || quotesLostTurns(text, turns);
  const later = own.filter(({ at }) => at > summary.at).length;
  const isCurrent = session.ending !== "finished" && later <= (summary.replacesTurns ? 1 : 0);
  if (!standsIn && !isCurrent) return [];
  const isOvertaken = !isCurrent && context.digest.workedAt > summary.at;
  const sections = text
    .split(sectionStart)
    .filter((section) => !background.test(section) && !(isOvertaken && fleeting.test(section)));
  return [
    passagePart({
      role: "other",
      heading: phrases.summaryHeading,
      text: sections.join(""),
      noun: "the compaction summary",
      tier: summary.replacesTurns ? "plan" : isCurrent ? "live" : "findings",
      rest: isCurrent ? "findings" : "earlier",
      length: context.budget * (summary.replacesTurns ? weights.share.lastMessage : weights.share.answered),
    }),
  ];
}
