import { clip, compiled, oneLine } from "../../system/index.js";
import { onlyUrges, soundsLikeOrder } from "./cues.js";
import { segmentsOf } from "./segments.js";
import { widthOf } from "./terms.js";
import type { Turn } from "./turn.js";

const maxTitle = 70;
/** A narrower sentence cannot name a piece of work by itself. */
const leastWidth = 24;

const leadIn =
  /^(?:(?:ok(?:ay)?|so|hey|hi|yes|yeah|yep|great|good|nice|thanks|also|and|now|then|next|well|hm+)[,.!:]? )*(?:(?:can|could|would) (?:you|we) |let['’]?s )?(?:please )?(?=\S+ \S+ \S)/i;
/** Starts a sentence that steers or tidies the work in hand, or that points back at what the agent said. */
const steering =
  /^(?:(?:for )?\d|what|question|I (?:think|have|did|just)|I['’]ve|[❯$>=-]+ |\/\S+$|commit|push|continue|go on|go ahead|carry on|keep going|proceed|try again|back to|switch to|no\b|not\b|stop|wait|but\b|why\b|actually|just\b|use\b|same\b|that\b|this\b|it\b|(?:do|fix|tackle|try|implement|make|run) (?:it|that|this|them|these|those|both|all|option|\d))/i;

/** What the user wrote in a turn, without what they pasted. */
export function proseOf({ text }: Turn): string[] {
  return segmentsOf(text.slice(0, 5000)).flatMap((segment) => (segment.pasted ? [] : segment.text));
}

export function tidyTitle(sentence: string): string {
  const bare = oneLine(
    sentence
      .replace(/\[([^\]\n]{1,200})\]\([^)\s]{1,300}\)/g, "$1")
      .replace(/https?:\/\/(?:[^\s/]+\/)*([^\s/]+\/[^\s/]+)\/?/g, "$1")
      .replace(/<REDACTED>|\[(?:image|attached|…)[^\]]{0,300}\]|[`*<>]/gi, " ")
      .replace(/^[\s#+-]+/, ""),
  )
    .replace(compiled(leadIn), "")
    .replace(/HANDOFF (?=[A-Z])/g, "Handoff ")
    .replace(/[.。:：,\s#]{1,20}$/, "");
  if (widthOf(bare) <= maxTitle) return bare;
  const brief = bare.replace(/^\/[\w:-]+ /, "").replace(/(?<!\S)[\w./-]*\/(?=[\w-]+\.\w)/g, "");
  const limit = Math.floor((maxTitle * brief.length) / widthOf(brief));
  return brief.length <= limit ? brief : clip(brief, limit).replace(/[,;:]? \S{0,15}…$/, "…");
}

/** The latest of this session's requests that begins a piece of work, and the sentence that names it. */
export function findNewWork(turns: readonly Turn[]): { turn: Turn; title: string } | undefined {
  for (const turn of turns.slice(-30).reverse()) {
    if (turn.inherited || !turn.followsReport) continue;
    const picked = /“(?:\p{L}+ )?\w{1,2}[.):] (.+)”$/u.exec(turn.replyTo ?? "")?.[1];
    const title = (picked ? [picked] : proseOf(turn))
      .slice(0, 3)
      .map(tidyTitle)
      .find(
        (sentence) =>
          widthOf(sentence) >= leastWidth && !compiled(steering).test(sentence) && !soundsLikeOrder(sentence),
      );
    if (title) return { turn, title };
  }
  return undefined;
}

/** How many times the user has asked for something more since this position, once the agent had reported. */
export function requestsSince(turns: readonly Turn[], start: number): number {
  return turns.filter(
    ({ at = 0, followsReport, text }) => at > start && followsReport && !onlyUrges.test(text),
  ).length;
}
