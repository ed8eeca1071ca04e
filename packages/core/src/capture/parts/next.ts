import { clip } from "../../system/index.js";
import type { CaptureContext } from "../context.js";
import { isCheck } from "../digest/results.js";
import type { Step } from "../digest/types.js";
import { fixedPart, listPart, type Part } from "../part.js";
import { closingQuestion, closingSentences, flatten } from "../prose.js";
import { clipMiddle, clipStart, quoted } from "../quote.js";
import { priorityOf } from "../weights.js";
import { widthOf } from "../words/terms.js";
import { latestRequest, type Turn } from "../words/turn.js";
import { briefMessage, textOfMessage } from "./agent.js";
import { closingMessage, endsOnFeedback, isHandingOff, lastRequest, liveStart, orderOf } from "./ending.js";
import { sortFailures } from "./failures.js";
import { touchedFiles } from "./files.js";
import { showCommand } from "./runs.js";
import { openTasks } from "./tasks.js";

const maxQuestion = 600;
/** A reply narrower than this reports nothing. */
const acknowledgement = 40;
const taken = "The steps below have been taken: do not repeat those that succeeded.";

function closingWords(context: CaptureContext): string {
  const message = closingMessage(context.digest);
  return message ? textOfMessage(message, context) : "";
}

/** The question that the session ends on, unless the agent went on without an answer. */
export function pendingQuestion(context: CaptureContext): string | undefined {
  const { ending } = context.digest.session;
  const words = closingWords(context);
  // A question tool that waits for its answer leaves the turn unfinished.
  const isWaiting = ending === "mid-turn" && /[?？؟]$/.test(words);
  const question = ending === "finished" || isWaiting ? closingQuestion(words) : undefined;
  return question && clipMiddle(question, maxQuestion);
}

/** What the agent did after the latest request, apart from speaking. */
function actionsOf({ digest }: CaptureContext): Step[] {
  const askedAt = lastRequest(digest)?.at ?? 0;
  return digest.steps.filter(({ at, type }) => at > askedAt && type !== "said" && type !== "notice");
}

function nameRequest({ digest }: CaptureContext, turns: readonly Turn[]): string {
  if (orderOf(digest))
    return `the task in the ${turns.length > 0 ? "last" : "first"} message below, which is not the user's`;
  const latest = latestRequest(turns);
  if (!latest || latest.inherited) return "the work that was handed over";
  if (digest.turns.at(-1)?.via === "plan-approval" && digest.plans.length > 0) return "the approved plan";
  return turns.length > 1 ? `the latest request (turn ${latest.number})` : "the request";
}

function isPlanPending(context: CaptureContext): boolean {
  const plan = context.digest.plans.at(-1);
  return plan?.approved === false && !touchedFiles(context).some(({ at, local }) => !local && at > plan.at);
}

/** A starting point is named only when it is the last thing that happened. */
function adviseCutOff(context: CaptureContext, request: string): string {
  const { digest } = context;
  if (isHandingOff(context)) {
    return "The session stopped to make this handoff, so do not make another. Carry on with whatever the user asked for that is unfinished.";
  }
  const interjected =
    liveStart(digest) < (lastRequest(digest)?.at ?? 0) && digest.turns.at(-1)?.via !== "plan-approval";
  const lead = `The turn was cut off: carry on with ${request}${interjected ? " and anything unfinished before it" : ""}`;
  const last = actionsOf(context).at(-1);
  if (!last) return `${lead}.${digest.workedAt > 0 ? `\n\n${taken}` : ""}`;
  const run = last.type === "command" && last === digest.steps.at(-1) ? last.run : undefined;
  const isFailing = run && isCheck(run) && sortFailures(digest).standing.includes(run);
  const start = isFailing
    ? `, starting from the failing ${showCommand(run, context, 200)}`
    : ", from the last step below";
  const outcome = last.type === "command" ? last.run.outcome : last.type === "call" && last.outcome;
  const isOpen = last.reach === "effect" && (outcome === "unknown" || outcome === "running");
  return `${lead}${start}.\n\n${taken}${isOpen ? " Check whether the last one took effect." : ""}`;
}

function adviseFinished(context: CaptureContext, request: string): string {
  const { digest } = context;
  const state = `The agent finished its turn on ${request}.`;
  const wait = "tell the user where things stand, and wait for their next request.";
  if (isPlanPending(context)) return `${state} Do not redo what is done: ${wait}`;
  const isOnlyAcknowledged =
    digest.turns.length > 0 &&
    (digest.tasks?.at ?? 0) < (lastRequest(digest)?.at ?? 0) &&
    actionsOf(context).length === 0 &&
    widthOf(closingWords(context)) < acknowledgement;
  if (isOnlyAcknowledged) {
    return `${state} No edit or test is recorded for that request: check whether it asks for work that is still to do, and do that. Then ${wait}`;
  }
  const [task] = (digest.tasks?.at ?? 0) > (lastRequest(digest)?.at ?? 0) ? openTasks(context) : [];
  if (!task) return `${state} Do not redo what is done: ${wait}`;
  const title = quoted(context.redactor.redactOutput(task.title), 120);
  return `${state} Do not redo what is done. It left the open task ${title}: take that up if the user asked for it and has not put it off. Otherwise ${wait}`;
}

function advise(context: CaptureContext, turns: readonly Turn[]): string {
  const { ending } = context.digest.session;
  const request = nameRequest(context, turns);
  if (pendingQuestion(context))
    return "The agent ended on a question, quoted below. Put it to the user, and wait for the answer.";
  if (endsOnFeedback(context.digest))
    return `The user declined the agent's last step and said why: act on their words in ${request}.`;
  if (ending === "interrupted")
    return `The user interrupted the agent during ${request}. Ask them how to go on before repeating its last step.`;
  return ending === "finished" ? adviseFinished(context, request) : adviseCutOff(context, request);
}

/** A long message has its own section, so here it gives only its conclusion, at whichever end that is. */
function quoteClosing(words: string, question: string | undefined): string | undefined {
  if (words.length <= briefMessage) {
    const statement = flatten(words)
      .replace(question ?? "", "")
      .trim();
    return statement ? `The agent's last words: ${quoted(statement, briefMessage)}` : undefined;
  }
  if (question) return undefined;
  const end = closingSentences(words);
  return end
    ? `The agent's last message ends: ${quoted(clipStart(end, 240), 240)}`
    : `The agent's last message begins: ${quoted(clip(flatten(words.split(/(?<![:：]\**)\n\n/, 1)[0] ?? ""), 240), 240)}`;
}

export function nextParts(context: CaptureContext, turns: readonly Turn[]): Part[] {
  const question = pendingQuestion(context);
  const caution = isPlanPending(context)
    ? " The agent's plan is not approved: do not implement it before the user agrees."
    : "";
  const lines = [advise(context, turns) + caution, quoteClosing(closingWords(context), question)];
  const asked = question
    ? [{ text: `The agent asked: ${quoted(question, maxQuestion)}`, priority: priorityOf("essential") }]
    : [];
  return [
    fixedPart({ role: "next", heading: "Next action", text: lines.filter(Boolean).join("\n") }),
    listPart("questions", "Questions for the user", "question", asked),
  ];
}
