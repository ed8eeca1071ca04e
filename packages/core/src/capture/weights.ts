// What a capture keeps when not everything fits. Every tuned number is in this file.

/** In the order in which they are kept: the last tier is the first to be cut. */
export const tiers = [
  /** The opening and latest requests, the last steps, the current failure, some tasks and files. */
  "essential",
  /** The user's standing rules and decisions. */
  "rules",
  /** The plan in progress, and the report that the latest request answers. */
  "plan",
  /** Failures, tasks, changed files, and what took effect outside the tree. */
  "state",
  /** The most telling of the user's other words. */
  "topWords",
  /** The rest of the live turn, and the inputs that it works from. */
  "live",
  /** The rest of them. */
  "words",
  /** Dead ends, and what the agent found. */
  "findings",
  /** The steps of earlier turns. */
  "earlier",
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

/** The share of the budget that a tier may take. What is beyond it drops to a later tier, and keeps its order. */
export const tierLimits: Partial<Record<Tier, { share: number; overflow: Tier }>> = {
  rules: { share: 0.2, overflow: "topWords" },
  state: { share: 0.25, overflow: "findings" },
  topWords: { share: 0.1, overflow: "words" },
  live: { share: 0.25, overflow: "words" },
  words: { share: 0.7, overflow: "earlier" },
  findings: { share: 0.3, overflow: "earlier" },
};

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
  remark: {
    report: 0.15,
    afterFailure: 0.3,
    length: 0.2,
    decay: 0.7,
    /** How many of the latest dead ends count as state. */
    deadEnds: 4,
  },
  trail: {
    /** How many steps at the end are never cut. */
    lastSteps: 4,
    /** How many effects from before the live turn count as state. */
    earlierEffects: 2,
    /** How many effects of the live turn are never cut. */
    liveEffects: 5,
    /** A live step that has aged this much is kept no longer than what the agent found. */
    wornOut: 60,
    /** How far back a parent's steps are carried. */
    inheritedSteps: 40,
    /** A longer message is taken for a finding, and not for a remark in passing. */
    findingLength: 250,
    remarkLength: 80,
    /** How much each later step lowers one of this kind. */
    ageing: { finding: 0.3, said: 0.8, edit: 0.6, work: 0.9, aside: 2, look: 2 },
    /** The share of the budget that the steps of a finished turn may take. */
    finishedShare: 0.1,
  },
  /** A command scores for each run, less the older the run is, for the room that it takes. */
  inUse: { check: 2, halfLife: 8, usualLength: 60, first: 8, most: 30, searches: 12, found: 8 },
  /** What a word adds to its score as a keyword, by where it stands. */
  keyword: { focus: 3, fileName: 1.6, title: 1.5, parent: 1, leastNovelty: 0.35 },
  /** How much a line of a failed command's output tells. */
  outputLine: {
    names: 4,
    compiler: 5,
    error: 4,
    comparison: 3,
    location: 3,
    cause: 2.9,
    afterName: 2,
    mention: 1,
    rarity: 2,
  },
  /** What each kind of passage adds to its count of keywords in `recall`. */
  recall: { user: 0.9, agent: 0.6, plan: 0.6, summary: 0.5, tasks: 0.3, command: 0 },
  /** Shares of the budget. */
  share: {
    /** The least that the agent's own draft gets in a capture. */
    draft: 0.3,
    /** What a plan gets before the live turn does, when it does not fit whole. */
    planExcerpt: 0.35,
    pastPlan: 0.1,
    lastMessage: 0.25,
    answered: 0.11,
    /** How much of the latest and of the opening request is never cut. */
    latestRequest: 0.25,
    openingRequest: 0.08,
  },
} as const;
