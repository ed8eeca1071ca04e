import { graded, listPart, type Part, ranks } from "../budget.js";
import { findDeadEnd } from "../digest/dead-ends.js";
import type { AgentMessage } from "../digest/types.js";
import { shortenPaths } from "../paths.js";
import { quoted } from "../quote.js";
import type { Scene } from "../scene.js";
import { segmentsOf } from "../words/segments.js";
import { widthOf } from "../words/terms.js";
import { passagePart } from "./passage.js";

/** A last message up to this long is quoted in the next action, and needs no section. */
export const briefMessage = 300;

export function textOfMessage({ text }: AgentMessage, scene: Scene): string {
  return shortenPaths(scene.scrub.seen(text), scene).trim();
}

/** The sentence that gives an approach up, with its neighbours, which usually hold the reason. */
function deadEndOf(text: string): string {
  if (text.length <= briefMessage) return text;
  const sentences = segmentsOf(text).map((segment) => segment.text);
  const index = sentences.findIndex((sentence) => findDeadEnd(sentence) >= 0);
  return index < 0 ? text : sentences.slice(Math.max(0, index - 1), index + 2).join("");
}

export function deadEndsPart(scene: Scene): Part {
  const messages = scene.digest.messages
    .filter(({ sign }) => sign === "dead-end" || sign === "revert")
    .slice(-10);
  return listPart(
    "failed",
    "Dead ends, in the agent's words",
    "dead end",
    messages.map((message, index) => {
      const age = messages.length - 1 - index;
      return {
        text: `${message.sign === "revert" ? "At a revert: " : ""}${quoted(deadEndOf(textOfMessage(message, scene)), 360)}`,
        rank: age === 0 ? ranks.essential + 0.8 : graded(ranks.state, age),
      };
    }),
  );
}

export function agentParts(scene: Scene): Part[] {
  const { messages, summary, turns, files } = scene.digest;
  const parts: Part[] = [];
  const last = messages.at(-1);
  const lastText = last ? textOfMessage(last, scene) : "";
  const isCurrent = last !== undefined && last.at > (turns.at(-1)?.at ?? 0);
  if (lastText.length > briefMessage) {
    parts.push(
      passagePart({
        role: "other",
        heading: isCurrent
          ? "The agent's last message"
          : "The agent's last message, before the latest request",
        text: lastText,
        noun: "the agent's last message",
        rank: ranks.state,
        // Where nothing was edited, the message is the work.
        length: files.length === 0 ? 2500 : 1000,
      }),
    );
  }
  const earlier = messages
    .filter((message) => message !== last || (!isCurrent && lastText.length <= briefMessage))
    .filter(
      ({ sign, text }) => sign === "after-failure" || (!sign && widthOf(text.head.slice(0, 100)) >= 40),
    );
  const chosen = earlier.filter(({ sign }, index) => index >= earlier.length - 4 || sign).slice(-8);
  const turnBefore = ({ at }: AgentMessage): boolean => at < (turns.at(-1)?.at ?? 0);
  parts.push(
    listPart(
      "other",
      "Earlier, the agent said (oldest first; may be out of date)",
      "remark",
      chosen.map((message, index) => ({
        text: `${message.sign ? "After a failure: " : ""}${quoted(textOfMessage(message, scene), turnBefore(message) ? 300 : 400)}`,
        rank: graded(ranks.spare, chosen.length - 1 - index),
      })),
    ),
  );
  if (summary) {
    parts.push(
      passagePart({
        role: "other",
        heading: "The agent's summary at the last compaction",
        text: shortenPaths(scene.scrub.seen(summary.text), scene),
        noun: "the compaction summary",
        rank: summary.replacesTurns ? ranks.words : ranks.spare,
        length: summary.replacesTurns ? 2500 : 800,
      }),
    );
  }
  return parts;
}
