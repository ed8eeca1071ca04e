import type { ContextUse, HookReply } from "../adapter/index.js";
import { type Assessment, assessContext, type HealthSigns } from "./assess.js";
import type { EventContext } from "./context.js";
import { countCompactions } from "./state.js";

const nearlySpentPercent = 90;

/** A sentence for the user or the model, when a usage limit is close. */
export function describeQuota(quota: ContextUse["quota"]): string | undefined {
  if (!quota || quota.usedPercent < nearlySpentPercent) return undefined;
  if (quota.resetsAt && Date.parse(quota.resetsAt) < Date.now()) return undefined;
  const reset = quota.resetsAt ? ` and resets at ${quota.resetsAt}` : "";
  return `The usage limit is ${Math.floor(quota.usedPercent)}% spent${reset}.`;
}

/** What the model should do about an assessment. `handover` is the host's way to a fresh context. */
export function adviseOn(assessment: Assessment, autopilot: boolean, handover: () => string): string {
  const skill = "with the baton:handoff skill";
  if (assessment.decision === "continue") return "Carry on.";
  if (autopilot) {
    return `Autopilot is on: save a handoff ${skill}, say so in one line and keep working. Do not stop, ask or enter plan mode: the handoff comes back by itself after compaction.`;
  }
  if (assessment.decision === "checkpoint") {
    return `At the next natural break, save a checkpoint ${skill}, then carry on with the task.`;
  }
  if (assessment.decision === "handoff-deferred") {
    return `The handoff is deferred while this runs: ${assessment.unsafe_reasons.join(", ")}. Let it finish and start nothing long. Then save a handoff ${skill}.`;
  }
  return `Finish the step in hand, then save a handoff ${skill}. ${handover()}`;
}

function assess({ event, env, hooks, state, settings }: EventContext, signs: HealthSigns): Assessment {
  const level = assessContext(signs, settings.thresholds);
  if (level.handoff_reasons.length === 0) return level;
  const standingAuthorization = settings.freshThread || hooks.authorizes?.({ cwd: event.cwd, env });
  // Autopilot makes no transfer, so it has none to defer.
  const unsafe = settings.autopilot ? [] : state.listWork(hooks);
  return assessContext({ ...signs, standingAuthorization, unsafe }, settings.thresholds);
}

function warn({ event, env, hooks, settings }: EventContext, assessment: Assessment): Required<HookReply> {
  const due = assessment.handoff_reasons.length > 0;
  const reasons = due ? assessment.handoff_reasons : assessment.checkpoint_reasons;
  const notice = `Baton: ${reasons.join(" and ")}, so a ${due ? "handoff" : "checkpoint"} is due.`;
  const handover = (): string => hooks.describeHandover({ cwd: event.cwd, env }, assessment.authorized);
  return { context: `${notice} ${adviseOn(assessment, settings.autopilot, handover)}`, notice };
}

/** Each level warns once between compactions, and a higher level silences the lower ones. */
export function warnOfFill(context: EventContext, use: ContextUse): HookReply {
  const { usedTokens, window: contextWindow, compactsAt } = use;
  const assessment = assess(context, { usedTokens, contextWindow, compactsAt });
  const { decision } = assessment;
  if (decision === "continue") return {};
  const claim = (level: string): boolean =>
    context.state.claim(`${level}-${countCompactions(context.facts)}`);
  const firstWarning = claim("checkpoint");
  if (decision === "checkpoint") return firstWarning ? warn(context, assessment) : {};
  if (decision === "handoff-deferred" && context.state.has(`handoff-${countCompactions(context.facts)}`))
    return {};
  return claim(decision === "handoff-deferred" ? "deferred" : "handoff") ? warn(context, assessment) : {};
}

/** The health instruction for a session that has been compacted. */
export function warnOfCompactions(context: EventContext): HookReply {
  const assessment = assess(context, { compactions: countCompactions(context.facts) });
  if (assessment.decision === "continue") return {};
  const once = "If you have already done this since the last compaction, do not repeat it.";
  return { context: `${warn(context, assessment).context} ${once}` };
}

export function warnOfQuota({ state }: EventContext, { quota }: ContextUse): HookReply {
  const spent = describeQuota(quota);
  // Reset times drift by seconds from one response to the next.
  const period = quota?.resetsAt?.slice(0, 13);
  if (!spent || !state.claim(`quota-${period}`)) return {};
  return {
    context: `Baton: ${spent} Save a checkpoint with the baton:handoff skill while you still can, then carry on.`,
    notice: `Baton: ${spent} When it runs out, \`baton pass\` moves the work to another agent.`,
  };
}
