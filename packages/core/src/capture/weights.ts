// What a capture keeps when not everything fits. Every tuned number is in this file.

/** In the order in which they are kept: the last tier is the first to be cut. */
export const tiers = [
  /** The least that makes a handoff: the requests, the failure, some files. */
  "essential",
  /** The user's words. */
  "words",
  "state",
  /** Nudges and pasted logs. */
  "repeats",
  "spare",
] as const;

export type Tier = (typeof tiers)[number];

export interface Priority {
  tier: Tier;
  /** Within the tier, a lower order is kept longer. Most lie between 0 and 1. */
  order: number;
}

export function priorityOf(tier: Tier, order = 0): Priority {
  return { tier, order };
}

/** For the item at `index` of a list whose first items matter most. Lists of one tier interleave. */
export function nthIn(tier: Tier, index: number): Priority {
  return { tier, order: 0.1 + (0.8 * index) / (index + 5) };
}

/** Negative when `a` is kept longer than `b`. */
export function comparePriority(a: Priority, b: Priority): number {
  return a.tier === b.tier ? a.order - b.order : tiers.indexOf(a.tier) - tiers.indexOf(b.tier);
}

export function highest(first: Priority, others: readonly Priority[]): Priority {
  return others.reduce((a, b) => (comparePriority(b, a) < 0 ? b : a), first);
}

export function lowest(a: Priority, b: Priority): Priority {
  return comparePriority(a, b) < 0 ? b : a;
}

export const weights = {
  /** A sentence's score, from 0 to 1, is how much it says that the others do not. */
  sentence: {
    /** Terms added to each length, so that two rare words do not outrank a sentence of them. */
    padding: 4,
    /** In terms. A longer sentence is discounted by the ratio, raised to `lengthPenalty`. */
    usualLength: 10,
    lengthPenalty: 0.35,
    /** What a pair of characters counts for in a script without spaces, where pairs outnumber words. */
    unspacedTerm: 0.6,
    /** A question was usually answered when it was asked. */
    questionShare: 0.6,
    /** Added for a figure, since all figures count as one common term. */
    figure: 0.7,
    /** Added for the wording of a standing order. */
    order: 0.2,
    /** The share of the shorter sentence that two have in common when they are on one subject. */
    sameSubject: 0.2,
  },
  /** Added to the score of each sentence of a user's turn. */
  turn: {
    openingOrDecision: 0.2,
    /** For the latest turn. It shrinks by `decay` with each turn further back. */
    recent: 0.15,
    decay: 0.7,
    /** The agent acknowledged it and did nothing, as with a rule. */
    acknowledged: 0.12,
    /** The share of its score that the agent's question has, when a turn answers it. */
    questionShare: 0.5,
    /** Words that take less than this share of the budget are all kept, however they repeat. */
    allFitShare: 0.65,
  },
  /** Added to the score of one of the agent's earlier messages. */
  remark: { inLiveTurn: 0.6, report: 0.4, afterFailure: 0.3, length: 0.5, decay: 0.7 },
  /** What a word adds to its score as a keyword, by where it stands. */
  keyword: { focus: 3, fileName: 1.6, title: 1.5, parent: 1, leastNovelty: 0.35 },
  /** How much a line of a failed command's output tells. */
  outputLine: { names: 4, error: 4, comparison: 3, location: 3, cause: 2.9, afterName: 2, mention: 1 },
  /** What each kind of passage adds to its count of keywords in `recall`. */
  recall: { user: 0.9, agent: 0.6, plan: 0.6, summary: 0.5, tasks: 0.3, command: 0 },
  /** Shares of the budget. */
  share: {
    /** The least that the agent's own draft gets in a capture. */
    draft: 0.3,
  },
} as const;
