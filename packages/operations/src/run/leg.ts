import { setTimeout as pause } from "node:timers/promises";
import type { SessionEnding } from "@baton-handoff/core";
import { labelOf } from "@baton-handoff/core/internal/adapter";
import { safeLine } from "@baton-handoff/core/internal/redaction";
import type { Context } from "../context.js";
import type { Exited } from "../launch/start.js";
import { hasGrown } from "./activity.js";
import type { RunRecord } from "./record.js";
import type { SwitchOptions } from "./switch.js";
import type { Conclusion, HeldSession } from "./types.js";
import { type Interruption, LegWatch, type StartedLeg } from "./watch.js";

/** Lets the `baton pass` that asked for a switch print its answer before it is ended with its host. */
const answerMs = 200;

/** What a leg did, and what follows from it. With none of the last three, the host is at its limit. */
export interface LegResult {
  session?: HeldSession;
  ending: SessionEnding;
  resetsAt?: string;
  /** The agent said or did something. */
  achieved: boolean;
  /** The session holds something that the last handoff does not. */
  hasNews: boolean;
  /** The run ends here. */
  conclusion?: Conclusion;
  switchTo?: SwitchOptions;
  /** Why the host never began to work. */
  failure?: string;
}

export const stopped: Conclusion = { reason: "stopped", message: "The run was stopped." };
export const timeIsUp: Conclusion = { reason: "until", message: "The run's time is up (--until)." };

/** A host that is not signed in, or whose key is refused. */
const signedOut =
  /\b401\b|unauthori[sz]ed|not (?:logged|signed) in|\/login\b|(?:invalid|incorrect|no) api.key|failed to authenticate/i;

/** The line that best says why a headless host failed. */
function complaintOf({ stdout = "", stderr }: Exited): string | undefined {
  const linesOf = (text: string): string[] => text.split("\n").filter((line) => line.trim());
  const [answers, errors] = [linesOf(stdout), linesOf(stderr)];
  return errors.findLast((line) => /error/i.test(line)) ?? answers.at(-1) ?? errors.at(-1);
}

function describeExit(exit: Exited): string {
  const complaint = complaintOf(exit);
  return `exited with status ${exit.status}${complaint ? ` (${safeLine(complaint)})` : ""}`;
}

/** How the run ends when a host has exited by itself, at no limit. */
function concludeExit(
  { host, headless }: StartedLeg,
  exit: Exited,
  recorded: SessionEnding,
  question: string | undefined,
): Pick<LegResult, "ending" | "conclusion"> {
  const label = labelOf(host);
  if (!headless) {
    return {
      ending: recorded,
      conclusion: { reason: "quit", message: `${label} was closed.`, status: exit.status },
    };
  }
  if (exit.status === 0 && question && (recorded === "finished" || recorded === "mid-turn")) {
    const message = `${label} has a question for you: ${safeLine(question)}`;
    return { ending: recorded, conclusion: { reason: "question", message } };
  }
  if (exit.status === 0 && recorded === "finished") {
    return { ending: recorded, conclusion: { reason: "finished", message: `${label} finished.` } };
  }
  const how = exit.status === 0 ? "stopped before it had finished" : describeExit(exit);
  const message = `${label} ${how}. That is no usage limit, so the work was not passed on.`;
  const isTold =
    recorded === "context-full" ||
    recorded === "interrupted" ||
    (exit.status === 0 && recorded === "mid-turn");
  return { ending: isTold ? recorded : "error", conclusion: { reason: "error", message } };
}

/** Whether a host gave up by itself, and was not ended by a signal. */
function hasFailed({ status }: Exited): boolean {
  return status !== 0 && status <= 128;
}

async function settle(leg: StartedLeg, watch: LegWatch, end: Interruption): Promise<LegResult> {
  const isLimited = await watch.look();
  const { before, now } = await watch.compare();
  const session = watch.session && { ...watch.session, host: leg.host.name };
  const achieved = now.steps !== before.steps;
  const facts = { session, achieved, hasNews: achieved || now.turns !== before.turns };
  const limit = { ending: "usage-limit", resetsAt: session?.resetsAt } as const;

  if (end.cause !== "exit") {
    // Some hosts record being ended, after which their session no longer shows the limit.
    if (end.cause === "limit") return { ...facts, ...limit, resetsAt: end.resetsAt };
    const ending = session?.ending === "finished" ? "finished" : "interrupted";
    const state = isLimited ? limit : ({ ending } as const);
    if (end.cause === "switch") return { ...facts, ...state, switchTo: end.request };
    return { ...facts, ...state, conclusion: end.cause === "signal" ? stopped : timeIsUp };
  }

  const { exit } = end;
  const wasWritten = hasGrown(before, now) || Date.parse(session?.updatedAt ?? "") >= leg.startedAt;
  const told = leg.headless ? leg.host.deliver.readExit?.(exit) : undefined;
  const recorded = told?.ending ?? session?.ending ?? (exit.status === 0 ? "finished" : "error");
  // In a terminal, a clean exit is the user's, whatever the session ended at.
  const isAtLimit = leg.headless
    ? recorded === "usage-limit" && (told || wasWritten)
    : isLimited && hasFailed(exit);
  if (isAtLimit) return { ...facts, ...limit, resetsAt: told?.resetsAt ?? limit.resetsAt };
  const neverBegan =
    hasFailed(exit) && (!wasWritten || (!achieved && signedOut.test(complaintOf(exit) ?? "")));
  const failure = neverBegan ? `It ${describeExit(exit)} before it began to work.` : undefined;
  return { ...facts, ...concludeExit(leg, exit, recorded, now.question), failure };
}

/** Lets a host work until it exits or has to be ended. Nothing of it is left, unless its work was done. */
export async function superviseLeg(
  context: Context,
  leg: StartedLeg,
  run: { record: RunRecord; signal?: AbortSignal; deadline: number },
): Promise<LegResult> {
  const watch = new LegWatch(context, leg, run.record);
  let keepsJobs = false;
  try {
    const end = await watch.wait(run.signal, run.deadline);
    if (end.cause !== "exit") {
      // A host tells which session it is in only while it runs.
      await Promise.all([watch.look(), pause(end.cause === "switch" ? answerMs : 0)]);
      await leg.running.stop();
    }
    const result = await settle(leg, watch, end);
    // Ctrl-C reaches a headless host too, which may exit before Baton has heard of it.
    if (run.signal?.aborted && end.cause === "exit" && result.conclusion?.reason !== "finished") {
      return { ...result, ending: "interrupted", conclusion: stopped, failure: undefined };
    }
    keepsJobs = end.cause === "exit" && end.exit.status === 0 && result.ending === "finished";
    return result;
  } finally {
    if (!keepsJobs) await leg.running.stop();
  }
}
