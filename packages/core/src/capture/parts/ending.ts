// How the session ended, and where the work that was under way began.

import type { SessionEnding } from "../../adapter/sessions.js";
import type { CaptureContext } from "../context.js";
import type { AgentMessage, SessionDigest, Step, UserTurn } from "../digest/types.js";

/** What the host did, after its name. */
const endings: Readonly<Record<SessionEnding, string>> = {
  finished: "finished its last turn",
  "usage-limit": "hit its usage limit",
  "context-full": "ran out of context",
  error: "stopped on an error",
  interrupted: "was interrupted by the user",
  "mid-turn": "stopped in mid-turn",
};

export function lastRequest({ turns }: SessionDigest): UserTurn | undefined {
  return turns.findLast(({ via, toBaton }) => !via && !toBaton);
}

/** The message that the agent works from, where a program and not the user gave it its task. */
export function orderOf(digest: SessionDigest): Step | undefined {
  const { steps, session, turns, parents } = digest;
  if (turns.length + parents.length === 0) return steps.find(({ type }) => type === "notice");
  // A subagent's thread may begin as a copy of the conversation that started it.
  const order = steps.findLast((step) => step.type === "notice" && step.from !== "host");
  return session.automated && order && order.at > (turns.at(-1)?.at ?? 0) ? order : undefined;
}

/** Whether the turn under way is the one that asked for this handoff. */
export function isHandingOff({ digest }: CaptureContext): boolean {
  const { handingOffAt = 0, session, workedAt } = digest;
  return session.ending === "mid-turn" && handingOffAt > Math.max(lastRequest(digest)?.at ?? 0, workedAt);
}

/** Hosts record a declined call as an interruption, even when the user went on to say what to do instead. */
export function endsOnFeedback({ session, turns, steps }: SessionDigest): boolean {
  const last = turns.at(-1);
  const isAnswered = steps.some(({ at, type }) => type === "said" && at > (last?.at ?? 0));
  return session.ending === "interrupted" && last?.via === "rejection" && !isAnswered;
}

/** `NAME hit its usage limit`. */
export function describeEnding(context: CaptureContext): string {
  const { digest, host } = context;
  if (isHandingOff(context)) return `${host.label} was handing off`;
  return `${host.label} ${endings[endsOnFeedback(digest) ? "mid-turn" : digest.session.ending]}`;
}

/** Where the live turn began. A request typed while the agent was at work does not begin a new one. */
export function liveStart(digest: SessionDigest): number {
  const turns = digest.turns.filter(({ toBaton }) => !toBaton).slice(-4);
  return (
    (turns.findLast(({ followsReport, via }) => followsReport || via === "plan-approval") ?? turns[0])?.at ??
    0
  );
}

/** The agent's last message, if nothing was asked or done after it. */
export function closingMessage(digest: SessionDigest): AgentMessage | undefined {
  // In mid-turn, what the agent was waiting for may have come since.
  const isAside = (step: Step): boolean =>
    step.type === "tasks" ||
    (step.type === "notice" && (step.from === "host" || digest.session.ending === "finished"));
  const last = digest.steps.findLast((step) => !isAside(step));
  const askedAt = digest.turns.findLast(({ toBaton }) => !toBaton)?.at ?? 0;
  return last?.type === "said" && last.at > askedAt ? last.message : undefined;
}
