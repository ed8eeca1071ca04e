import { graded, listPart, type Part, ranks } from "../budget.js";
import { findDeadEnd } from "../digest/dead-ends.js";
import type { AgentMessage } from "../digest/types.js";
import { shortenPaths } from "../paths.js";
import { quoted } from "../quote.js";
import type { Scene } from "../scene.js";
import { scoreNovelty } from "../words/novelty.js";
import { segmentsOf } from "../words/segments.js";
import { widthOf } from "../words/terms.js";
import { passagePart } from "./passage.js";

/** A last message up to this long is quoted in the next action, and needs no section. */
export const briefMessage = 400;
const maxRemarks = 5;
/** A message up to this long, between tool calls, usually just announces the next one. */
const narration = 220;

export function textOfMessage({ text }: AgentMessage, scene: Scene): string {
  return shortenPaths(scene.scrub.seen(text), scene).trim();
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

export function deadEndsPart(scene: Scene): Part {
  const texts: string[] = [];
  let reason = "";
  for (const message of scene.digest.messages.filter(isDeadEnd).slice(-12)) {
    const words = quoted(deadEndOf(textOfMessage(message, scene)), briefMessage);
    if (message.sign === "reason") reason = `${words} Then: `;
    else {
      texts.push(`${reason || (message.sign === "revert" ? "At a revert: " : "")}${words}`);
      reason = "";
    }
  }
  const items = texts.map((text, index) => {
    const age = texts.length - 1 - index;
    return { text, rank: age === 0 ? ranks.essential + 0.8 : graded(ranks.state, age) };
  });
  return listPart("failed", "Dead ends and reverts, in the agent's words", "dead end", items);
}

/** Of the agent's earlier messages: its accounts of failures, the latest two, and those that say most. */
function remarksPart(messages: readonly AgentMessage[], scene: Scene): Part {
  // Narration between tool calls is out of date once the agent has reported on the turn.
  const hasReport =
    scene.digest.session.ending === "finished" &&
    (scene.digest.messages.at(-1)?.text.head.length ?? 0) > narration;
  const isRemark = ({ text: { head }, sign, closesTurn }: AgentMessage): boolean => {
    if (widthOf(head.slice(0, narration + 1)) > narration) return true;
    return widthOf(head) >= 40 && !/[:：]\s*$/.test(head) && (sign !== undefined || closesTurn || !hasReport);
  };
  const candidates = messages.filter((message) => !isDeadEnd(message) && isRemark(message));
  const novelty = scoreNovelty(candidates.map(({ text }) => text.head.slice(0, 400)));
  const chosen = candidates
    .map((message, index) => ({
      message,
      worth: (novelty[index]?.score ?? 0) + (message.sign ? 0.5 : 0) + 0.5 ** (candidates.length - index),
    }))
    .sort((a, b) => b.worth - a.worth)
    .slice(0, maxRemarks)
    .map(({ message }, place) => ({
      at: message.at,
      text: `${message.sign ? "After a failure: " : ""}${quoted(textOfMessage(message, scene), 300)}`,
      rank: graded(message.sign && place < 2 ? ranks.state : ranks.spare, place + 2),
    }));
  return listPart(
    "other",
    "Earlier, the agent said (oldest first; may be out of date)",
    "remark",
    chosen.sort((a, b) => a.at - b.at),
  );
}

export function agentParts(scene: Scene): Part[] {
  const { messages, summary, turns, files } = scene.digest;
  const last = messages.at(-1);
  const lastText = last ? textOfMessage(last, scene) : "";
  const isCurrent = last !== undefined && last.at > (turns.at(-1)?.at ?? 0);
  const isLong = lastText.length > briefMessage;
  const parts = [
    isLong &&
      passagePart({
        role: "other",
        heading: `The agent's last message${isCurrent ? "" : ", before the latest request"}`,
        text: lastText,
        noun: "the agent's last message",
        rank: ranks.state,
        // Where nothing was edited, the message is the work.
        length: files.length === 0 ? 2500 : 1000,
      }),
    remarksPart(isLong || isCurrent ? messages.slice(0, -1) : messages, scene),
    summary &&
      passagePart({
        role: "other",
        heading: "The agent's summary at the last compaction (may be out of date)",
        text: shortenPaths(scene.scrub.seen(summary.text), scene),
        noun: "the compaction summary",
        rank: summary.replacesTurns ? ranks.words : ranks.spare,
        length: summary.replacesTurns ? 2500 : 1500,
      }),
  ];
  return parts.flatMap((part) => part || []);
}
