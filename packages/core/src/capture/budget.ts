import type { Handoff, Section } from "../model/index.js";
import type { Part, Piece } from "./part.js";
import { phrases } from "./phrases.js";
import { type Tier, tierLimits, tiers } from "./weights.js";

export interface Limit {
  budget: number;
  /** The size of a handoff as its reader will get it. */
  measure(handoff: Handoff): number;
}

/** How many pieces may be passed over as too large, to make room for smaller ones after them. */
const maxRounds = 8;

/** The pieces in the order in which they are kept, with each tier held to its share of the budget. */
function inOrder(pieces: readonly Piece[], budget: number): Piece[] {
  const byTier = new Map<Tier, Piece[]>(tiers.map((tier) => [tier, []]));
  for (const piece of pieces) byTier.get(piece.priority.tier)?.push(piece);
  return tiers.flatMap((tier) => {
    const own = (byTier.get(tier) ?? []).sort((a, b) => a.priority.order - b.priority.order);
    const limit = tierLimits[tier];
    if (!limit) return own;
    let total = 0;
    const end = own.findIndex(({ size }) => {
      total += size;
      return total > limit.share * budget;
    });
    if (end >= 0) byTier.get(limit.overflow)?.push(...own.splice(end));
    return own;
  });
}

/** How many of the first candidates fit. Their sizes are rough, so they only say where to stop looking. */
function countFitting(candidates: readonly Piece[], room: number, fits: (count: number) => boolean): number {
  let total = 0;
  const tooMany = candidates.findIndex(({ size }) => {
    total += size;
    return total > 3 * room + 500;
  });
  let [low, high] = [0, tooMany < 0 ? candidates.length : tooMany + 1];
  if (fits(high)) return high;
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    if (fits(middle)) low = middle;
    else high = middle;
  }
  return low;
}

/** Keeps as many pieces as fit, by priority. `whereToLook` ends the sentence that says what was cut. */
export function assemble(base: Handoff, parts: readonly Part[], limit: Limit, whereToLook: string): Handoff {
  const build = (chosen: readonly Piece[]): Handoff => {
    const kept = new Set(chosen);
    const sections = parts
      .map((part): Section => ({ role: part.role, heading: part.heading, text: part.render(kept) }))
      .filter(({ text }, index) => text !== "" || parts[index]?.fixed);
    const cuts = parts.flatMap((part) => part.describeCut(kept) ?? []);
    const text = `${phrases.cutToFit}: ${cuts.join("; ")}. ${whereToLook}`;
    if (cuts.length > 0) sections.push({ role: "other", heading: phrases.cutHeading, text });
    return { ...base, sections };
  };
  const roomAfter = (chosen: readonly Piece[]): number => limit.budget - limit.measure(build(chosen));

  let candidates = inOrder(
    parts.flatMap((part) => part.pieces),
    limit.budget,
  );
  const least = candidates
    .filter(({ priority }) => priority.tier === "essential" && priority.order <= 0)
    .slice(0, 3);
  let room = roomAfter([]);
  // Where nothing fits, the requests at least make it a handoff.
  if (room < 0) return build(roomAfter(candidates) >= 0 ? candidates : least);

  const chosen: Piece[] = [];
  for (let round = 0; round < maxRounds && candidates.length > 0; round++) {
    const rest = candidates;
    const count = countFitting(rest, room, (size) => roomAfter([...chosen, ...rest.slice(0, size)]) >= 0);
    chosen.push(...rest.slice(0, count));
    room = roomAfter(chosen);
    let wordsAreCut = false;
    candidates = rest.slice(count).filter((piece, index) => {
      const mayFit = piece.size <= room && (index > 0 || count > 0) && !(piece.isOrdered && wordsAreCut);
      wordsAreCut ||= !mayFit && piece.isOrdered === true;
      return mayFit;
    });
  }
  return build(chosen);
}
