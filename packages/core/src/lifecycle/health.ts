import type { ContextUse, HookReply } from "../adapter/index.js";
import { describeTime, formatCount } from "../system/index.js";
import { type Assessment, assessContext, type HealthSigns } from "./assess.js";
import type { EventContext } from "./context.js";
import { countCompactions } from "./state.js";

const nearlySpentPercent = 90;
const withSkill = "with the baton:handoff skill";

/** A sentence for the user or the model, when a usage limit is close. */
export function describeQuota(quota: ContextUse["quota"]): string | undefined {
  if (!quota || quota.usedPercent < nearlySpentPercent) return undefined;
  if (quota.resetsAt && Date.parse(quota.resetsAt) < Date.now()) return undefined;
  const reset = quota.resetsAt ? ` and resets at ${describeTime(quota.resetsAt)}` : "";
  return `The usage limit is ${Math.floor(quota.usedPercent)}% spent${reset}.`;
}

/** What the model should do about an assessment. `handover` is the host's way to a fresh context. */
export function adviseOn(assessment: Assessment, autopilot: boolean, handover: () => string): string {
  if (assessment.decision === "continue") return "Carry on.";
  if (autopilot) {
    return `Autopilot is on: save a handoff ${withSkill}, say so in one line and keep working. Do not stop, ask or enter plan mode: the handoff comes back by itself after compaction.`;
  }
  if (assessment.decision === "checkpoint") {
    return `At the next natural break, save a checkpoint ${withSkill}, then carry on with the task.`;
  }
  if (assessment.decision === "handoff-deferred") {
    return `The handoff is deferred while this runs: ${assessment.unsafe_reasons.join(", ")}. Let it finish and start nothing long. Then save a handoff ${withSkill}.`;
  }
  return `If an edit is half made, finish it. Before anything else, tests included, save a handoff ${withSkill}. ${handover()}`;
}

function assess({ event, env, hooks, state, settings }: EventContext, signs: HealthSigns): Assessment {
  const level = assessContext(signs, settings.thresholds);
  if (level.handoff_reasons.length === 0) return level;
  const standingAuthorization = settings.freshThread || hooks.authorizes?.({ cwd: event.cwd, env });
  // Autopilot makes no transfer, so it has none to defer.
  const unsafe = settings.autopilot ? [] : state.listWork(hooks);
  return assessContext({ ...signs, standingAuthorization, unsafe }, settings.thresholds);
}

/** The fill, when it has reached a new level. Each level warns once between compactions, and silences the lower ones. */
function claimFillLevel(context: EventContext, use: ContextUse): HealthSigns | undefined {
  const { usedTokens, window: contextWindow, compactsAt } = use;
  const signs = { usedTokens, contextWindow, compactsAt };
  const { decision } = assess(context, signs);
  if (decision === "continue") return undefined;
  // A warning that rested on an assumed window must not use up the true one.
  const suffix = `${countCompactions(context.facts)}${use.windowAssumed ? `-of-${contextWindow}` : ""}`;
  const claim = (level: string): boolean => context.state.claim(`${level}-${suffix}`);
  const isFirst = claim("checkpoint");
  if (decision === "checkpoint") return isFirst ? signs : undefined;
  if (decision !== "handoff-deferred") return claim("handoff") ? signs : undefined;
  return !context.state.has(`handoff-${suffix}`) && claim("deferred") ? signs : undefined;
}

/** The sentence about a nearly spent quota, once for each period. */
function claimQuota({ state }: EventContext, { quota }: ContextUse): string | undefined {
  const spent = describeQuota(quota);
  // Reset times drift by seconds from one response to the next.
  return spent && state.claim(`quota-${quota?.resetsAt?.slice(0, 13)}`) ? spent : undefined;
}

function describeDue({ handoff_reasons, checkpoint_reasons }: Assessment): string | undefined {
  if (handoff_reasons.length > 0) return `${handoff_reasons.join(" and ")}, so a handoff is due.`;
  return checkpoint_reasons.length > 0
    ? `${checkpoint_reasons.join(" and ")}, so a checkpoint is due.`
    : undefined;
}

function describeAssumedWindow({ window = 0, windowAssumed }: ContextUse): string | undefined {
  return windowAssumed
    ? `That assumes a window of ${formatCount(window)} tokens, as none was reported.`
    : undefined;
}

function sentences(...parts: (string | undefined | false)[]): string {
  return parts.filter(Boolean).join(" ");
}

function chooseAdvice(
  { event, env, hooks, settings }: EventContext,
  assessment: Assessment,
  nearLimit: boolean,
): string {
  if (event.planning)
    return `Carry on with the plan, and once plan mode has ended, save a checkpoint ${withSkill}.`;
  if (nearLimit && assessment.handoff_reasons.length === 0)
    return `Save a checkpoint ${withSkill} while you still can, then carry on.`;
  const handover = (): string => hooks.describeHandover({ cwd: event.cwd, env }, assessment.authorized);
  return adviseOn(assessment, settings.autopilot, handover);
}

/**
 * Whatever is newly due, with one instruction for all of it. `remind` adds the count of compactions, which
 * is not limited to once.
 */
export async function warn(
  context: EventContext,
  { use, remind }: { use?: ContextUse; remind: boolean },
): Promise<HookReply> {
  const { event, env, facts, host, work } = context;
  const fill = use && claimFillLevel(context, use);
  const quota = use && claimQuota(context, use);
  const assessment = assess(context, { ...fill, compactions: remind ? countCompactions(facts) : 0 });
  const due = describeDue(assessment);
  if (!due && !quota) return {};

  const news = sentences("Baton:", due, fill && describeAssumedWindow(use), quota);
  const advice = chooseAdvice(context, assessment, quota !== undefined);
  if (!fill && !quota) {
    const repeated =
      context.hooks.repeatsHealth &&
      "Baton's own save does not count, but if you have done this since the last compaction, do not repeat it.";
    return { context: sentences(news, advice, repeated) };
  }
  const command = quota && !env.BATON_RUN && (await work.suggestPass(host, event.cwd));
  return {
    context: sentences(news, advice),
    notice: sentences(news, command && `When it runs out, move the work with: ${command}`),
  };
}
