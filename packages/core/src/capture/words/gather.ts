import { textOfRole } from "../../model/index.js";
import { oneLine } from "../../text/index.js";
import type { UserTurn } from "../digest/types.js";
import { clipStart, quoted } from "../quote.js";
import type { Scene } from "../scene.js";
import { gap } from "../scrub.js";
import { widthOf } from "./terms.js";
import { parseTurns, questionMark, replyLead, type Turn } from "./turn.js";

/** A reply up to this long leans on the message before it, question or not. */
const bareReply = 20;

function contextOf({ via, about }: UserTurn, text: string, { scrub }: Scene): string | undefined {
  const subject = about ? oneLine(scrub.seen(about)) : "";
  if (via === "plan-approval") return "Approving the plan";
  if (via === "rejection") return `Declining ${subject ? quoted(subject, 120) : "a tool call"}`;
  if (via === "answer") return `Answering ${subject ? quoted(subject, 200) : "a question"}`;
  const end = clipStart(subject, 160);
  const isReply = questionMark.test(end) || (end !== "" && widthOf(text) <= bareReply);
  return isReply ? `${replyLead} ${quoted(end, 160)}` : undefined;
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
export function gatherTurns(scene: Scene): Turn[] {
  const turns: Turn[] = [];
  let ownNumber = (scene.digest.turns[0]?.number ?? 1) - 1;
  for (const entry of [...scene.digest.turns, ...scene.parents].sort((a, b) => a.at - b.at)) {
    const last = turns.at(-1)?.number ?? 0;
    if ("handoff" in entry) {
      const inherited = parseTurns(scene.scrub.typed(textOfRole(entry.handoff, "user")));
      for (const turn of withoutKnown(inherited, turns))
        turns.push({ ...turn, number: last + turn.number, inherited: true });
      continue;
    }
    const text = scene.scrub.typed(entry.text).trim();
    if (text !== "")
      turns.push({ number: last + entry.number - ownNumber, text, context: contextOf(entry, text, scene) });
    ownNumber = entry.number;
  }
  return turns;
}
