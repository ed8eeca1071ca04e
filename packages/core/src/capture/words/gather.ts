import { textOfRole } from "../../model/index.js";
import { clip, oneLine } from "../../system/index.js";
import type { CaptureContext } from "../context.js";
import type { UserTurn } from "../digest/types.js";
import { shortenPaths } from "../paths.js";
import { phrases } from "../phrases.js";
import { closingQuestion, flatten } from "../prose.js";
import { clipStart, quoted } from "../quote.js";
import { gap } from "../redactor.js";
import { widthOf } from "./terms.js";
import { bareReply, parseTurns, type Turn } from "./turn.js";

const replyToLength = 160;

/** The line of a list that a reply such as "2" or "option B, please" picks. */
function pickedOption(message: string, reply: string): string | undefined {
  const label = /^(?:\p{L}+ ){0,3}?#?(\d{1,2}|[A-D])(?![\p{L}\p{N}]|\.\d| ?[,&] ?\d)/u.exec(reply)?.[1];
  if (!label) return undefined;
  const item = new RegExp(`^[\\s#*|(-]*(?:\\p{L}+ )?${label}(?:[.):*]+ | [|—–-] )`, "u");
  const line = message.split("\n").findLast((each) => item.test(each));
  return line && clip(flatten(line), replyToLength);
}

/** The end of a message, from the start of a sentence where there is one. */
function endOf(message: string): string {
  const end = clipStart(flatten(message), replyToLength);
  return end.replace(/^….*?(?:[.!?] |[。！？])(?=.{40})/, "…");
}

function describeReplyTo(
  { via, about, toBaton }: UserTurn,
  text: string,
  context: CaptureContext,
): string | undefined {
  // Most turns are no reply, and redacting the message before each would take long.
  const mayAsk = /[?？؟か까]/.test(`${about?.head}${about?.tail}`);
  if (!via && !toBaton && !mayAsk && widthOf(text) > bareReply) return undefined;
  const message = about ? shortenPaths(context.redactor.redactOutput(about), context).trim() : "";
  const subject = oneLine(message);
  if (toBaton) return phrases.toBaton;
  if (via === "plan-approval") return "Approving the plan";
  if (via === "rejection") return `Declining ${subject ? quoted(subject, 120) : "a tool call"}`;
  if (via === "answer") return `Answering ${subject ? quoted(subject, 240) : "a question"}`;
  if (subject === "" || /^[/$]\w/.test(text)) return undefined;
  const isReply = widthOf(text) <= bareReply || closingQuestion(message) !== undefined;
  const end = isReply ? (pickedOption(message, text) ?? endOf(message)) : undefined;
  return end && `${phrases.reply} ${quoted(end, replyToLength)}`;
}

/** Whether `copy` is the turn, or what a cut left of it. */
function isCopy(copy: Turn, turn: Turn): boolean {
  if (!copy.text.includes(gap)) return copy.text === turn.text;
  return copy.text.split(gap).every((stretch) => turn.text.includes(stretch.trim()));
}

/** A handoff that comes back opens with turns that are already here. Returns the rest, numbered from 1. */
function withoutKnown(turns: readonly Turn[], known: readonly Turn[]): Turn[] {
  let position = 0;
  let offset = 0;
  let count = 0;
  for (const turn of turns) {
    position = known.findIndex((other, index) => index >= position && isCopy(turn, other)) + 1;
    if (position === 0) break;
    offset = turn.number;
    count++;
  }
  return turns.slice(count).map((turn) => ({ ...turn, number: turn.number - offset }));
}

/** The user's turns, with each parent's at the point where it was delivered. */
export function gatherTurns(context: CaptureContext): Turn[] {
  const turns: Turn[] = [];
  let ownNumber = (context.digest.turns[0]?.number ?? 1) - 1;
  for (const entry of [...context.digest.turns, ...context.parents].sort((a, b) => a.at - b.at)) {
    const last = turns.at(-1)?.number ?? 0;
    if ("handoff" in entry) {
      const inherited = parseTurns(context.redactor.redact(textOfRole(entry.handoff, "user")));
      for (const turn of withoutKnown(inherited, turns))
        turns.push({ ...turn, number: last + turn.number, inherited: true });
      continue;
    }
    const text = context.redactor.redact(entry.text).trim();
    if (text !== "")
      turns.push({
        number: last + entry.number - ownNumber,
        text,
        at: entry.at,
        followsReport: entry.followsReport,
        noted: !entry.worked,
        replyTo: describeReplyTo(entry, text, context),
      });
    ownNumber = entry.number;
  }
  return turns;
}
