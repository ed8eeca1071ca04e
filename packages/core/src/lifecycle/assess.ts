export type Decision =
  "continue" | "checkpoint" | "handoff-needs-authorization" | "handoff-ready" | "handoff-deferred";

/** Shares of the context window, from 0 to 1. */
export interface Thresholds {
  checkpoint: number;
  handoff: number;
}

export interface HealthSigns {
  usedTokens?: number;
  contextWindow?: number;
  /** See `ContextUse.compactsAt`. */
  compactsAt?: number;
  /** Of the root thread only. */
  compactions?: number;
  /** Forgotten rules, repeated work and contradicted facts. */
  degradationSignals?: number;
  requested?: boolean;
  standingAuthorization?: boolean;
  /** Work under way that a transfer would cut off. */
  unsafe?: readonly string[];
}

/** The keys are those of `baton assess --json`. */
export interface Assessment {
  decision: Decision;
  authorized: boolean;
  /** Null when the fill is unknown. */
  context_ratio: number | null;
  handoff_reasons: string[];
  checkpoint_reasons: string[];
  unsafe_reasons: string[];
}

/** The share of the window that writing a handoff needs before the host compacts. */
const roomToHandOff = 0.05;

function decide(assessment: Omit<Assessment, "decision">): Decision {
  if (assessment.handoff_reasons.length === 0) {
    return assessment.checkpoint_reasons.length > 0 ? "checkpoint" : "continue";
  }
  if (assessment.unsafe_reasons.length > 0) return "handoff-deferred";
  return assessment.authorized ? "handoff-ready" : "handoff-needs-authorization";
}

/** Each reason reads as a clause: "the context is 72% full". */
export function assessContext(signs: HealthSigns, thresholds: Thresholds): Assessment {
  const { usedTokens, contextWindow, compactsAt = Infinity, compactions = 0, degradationSignals = 0 } = signs;
  const handoff: string[] = [];
  const checkpoint: string[] = [];
  let ratio: number | null = null;

  if (usedTokens !== undefined && contextWindow) {
    ratio = usedTokens / contextWindow;
    const fill = `the context is ${Math.floor((usedTokens * 100) / contextWindow)}% full`;
    if (ratio >= thresholds.handoff) handoff.push(fill);
    else if (usedTokens >= compactsAt - contextWindow * roomToHandOff)
      handoff.push(`${fill} and about to be compacted`);
    else if (ratio >= thresholds.checkpoint) checkpoint.push(fill);
  }
  if (compactions >= 2) handoff.push(`the session has been compacted ${compactions} times`);
  if (compactions === 1) checkpoint.push("the session has been compacted once");
  if (degradationSignals >= 2) handoff.push(`there are ${degradationSignals} signs of degradation`);
  if (degradationSignals === 1) checkpoint.push("there is one sign of degradation");
  if (signs.requested) handoff.push("a handoff was requested");

  const findings = {
    authorized: Boolean(signs.requested || signs.standingAuthorization),
    context_ratio: ratio,
    handoff_reasons: handoff,
    checkpoint_reasons: checkpoint,
    unsafe_reasons: [...(signs.unsafe ?? [])],
  };
  return { decision: decide(findings), ...findings };
}
