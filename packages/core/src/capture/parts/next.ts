import { clip } from "../../system/index.js";
import { fixedPart, listPart, type Part } from "../budget.js";
import type { CaptureContext } from "../context.js";
import { isCheck } from "../digest/results.js";
import type { Run, Step } from "../digest/types.js";
import { showPath } from "../paths.js";
import { closingQuestion, closingSentences, flatten } from "../prose.js";
import { clipMiddle, clipStart, quoted } from "../quote.js";
import { priorityOf } from "../weights.js";
import { widthOf } from "../words/terms.js";
import type { Turn } from "../words/turn.js";
import { briefMessage, textOfMessage } from "./agent.js";
import { sortFailures } from "./failures.js";
import { sessionFiles, touchedFiles } from "./files.js";
import { isHandingOff } from "./intro.js";
import { openTasks, tasksAreStale } from "./plans.js";
import { showCommand, showOutcome } from "./runs.js";

const maxQuestion = 600;
/** A reply narrower than this reports nothing. */
const acknowledgement = 40;

/** The agent's last message, unless the user has spoken since. */
function closingWords(context: CaptureContext): string {
  const { messages, turns } = context.digest;
  const last = messages.at(-1);
  return last && last.at > (turns.at(-1)?.at ?? 0) ? textOfMessage(last, context) : "";
}

/** The question that the session ends on, unless the agent went on without an answer. */
export function pendingQuestion(context: CaptureContext): string | undefined {
  const { session, messages, steps } = context.digest;
  const words = closingWords(context);
  // A question tool that waits for its answer leaves the turn unfinished.
  const isWaiting =
    session.ending === "mid-turn" &&
    /[?？؟]$/.test(words) &&
    (messages.at(-1)?.at ?? 0) > (steps.at(-1)?.at ?? 0);
  const question = session.ending === "finished" || isWaiting ? closingQuestion(words) : undefined;
  return question && clipMiddle(question, maxQuestion);
}

/** The failure that the work stands at, and whether files have changed since. */
function liveFailure(context: CaptureContext): { command: string; outdated: boolean } | undefined {
  const { digest, tree } = context;
  const isFinished = digest.session.ending === "finished";
  // A review that changed nothing is not held up by what it ran.
  if (isFinished && context.parents.length === 0 && sessionFiles(digest, tree).length === 0) return undefined;
  // An agent that went on to commit has put the failure aside.
  const isRecent = (run: Run): boolean =>
    (run.at > (digest.turns.at(-2)?.at ?? 0) || digest.steps.includes(run)) &&
    (isFinished || !digest.commits.some(({ at }) => at > run.at));
  const failure = sortFailures(digest).standing.find((run) =>
    isCheck(run) ? isRecent(run) && !run.subagent : run === digest.steps.at(-1) && !isFinished,
  );
  const outdated = touchedFiles(digest, tree).some(({ at, local }) => !local && at > (failure?.at ?? 0));
  return failure && { command: showCommand(failure, context, 100), outdated };
}

/** Whether the last request got no more than a "Looking at it now." */
function isOnlyAcknowledged(context: CaptureContext): boolean {
  const { turns, steps, reads, runs } = context.digest;
  const requestAt = turns.at(-1)?.at;
  if (requestAt === undefined || [...steps, ...reads, ...runs].some(({ at }) => at > requestAt)) return false;
  return widthOf(closingWords(context)) < acknowledgement;
}

function advise(context: CaptureContext, turns: readonly Turn[]): string {
  const { session, plans } = context.digest;
  const task = tasksAreStale(context) ? undefined : openTasks(context)[0];
  const taskName = task && quoted(context.redactor.redactOutput(task.title), 120);
  const failure = liveFailure(context);
  const latest = turns.at(-1);
  const asked = turns.length > 1 ? `the latest request (turn ${latest?.number})` : "the request";
  const ownRequest =
    context.digest.turns.at(-1)?.via === "plan-approval" && plans.length > 0 ? "the approved plan" : asked;
  const request = latest && !latest.inherited ? ownRequest : "the work that was handed over";
  const plan = plans.at(-1);
  const unapproved =
    plan &&
    !plan.approved &&
    !touchedFiles(context.digest, context.tree).some(({ at, local }) => !local && at > plan.at);
  const caution = unapproved
    ? " The agent's plan is not approved: do not implement it before the user agrees."
    : "";

  if (pendingQuestion(context))
    return `The agent ended on a question, quoted below. Put it to the user, and wait for the answer.${caution}`;
  if (session.ending === "interrupted")
    return `The user interrupted the agent during ${request}. Ask them how to go on before repeating its last step.${caution}`;
  if (session.ending !== "finished") {
    const rest = request === ownRequest && turns.length > 1 ? " and anything unfinished before it" : "";
    const lead = isHandingOff(context)
      ? "The session stopped to make this handoff, so do not make another. Carry on with whatever the user asked for that is unfinished"
      : `The turn was cut off: carry on with ${request}${rest}`;
    if (failure?.outdated)
      return `${lead}. First run ${failure.command} again: it failed before the last edits.${caution}`;
    const start = failure ? `the failing ${failure.command}` : taskName && `the task ${taskName}`;
    return `${lead}${start ? `, starting from ${start}` : ""}.${caution}`;
  }
  const failing = failure
    ? `, with ${failure.command} ${failure.outdated ? "not run again since it failed" : "still failing"}`
    : "";
  const state = `The agent finished its turn on ${request}${failing}.`;
  if (isOnlyAcknowledged(context) && !unapproved) {
    const then = taskName
      ? `continue with the open task ${taskName}`
      : "tell the user where things stand, and wait";
    return `${state} No edit or test is recorded for that request: check whether it asks for work that is still to do, and do that. Then, unless the user said otherwise, ${then}.`;
  }
  if (taskName && !unapproved) {
    return `${state} Finish anything that its last words leave open. Then, unless the user said otherwise, continue with the open task ${taskName}.`;
  }
  return `${state} Do not redo what is done: tell the user where things stand, and wait for their next request.${caution}`;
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

function showStep(step: Step, context: CaptureContext): string {
  return "action" in step
    ? `${step.action} ${showPath(step.path, context)}`
    : `${showCommand(step, context, 80)} ${showOutcome(step)}`;
}

export function nextParts(context: CaptureContext, turns: readonly Turn[]): Part[] {
  const { session, steps, turns: ownTurns } = context.digest;
  const question = pendingQuestion(context);
  const lines = [advise(context, turns), quoteClosing(closingWords(context), question)].filter(Boolean);

  const requestAt = ownTurns.at(-1)?.at ?? 0;
  const shownSteps = session.ending !== "finished" || liveFailure(context) ? steps : [];
  return [
    fixedPart({ role: "next", heading: "Next action", text: lines.join("\n") }),
    listPart(
      "questions",
      "Questions for the user",
      "question",
      question
        ? [{ text: `The agent asked: ${quoted(question, maxQuestion)}`, priority: priorityOf("essential") }]
        : [],
    ),
    listPart(
      "other",
      "Last steps, in order",
      "step",
      shownSteps.map((step, index) => ({
        group:
          step.at > requestAt
            ? ownTurns.length > 0
              ? "Since the latest request"
              : "Since the handoff"
            : "Before the latest request",
        text: showStep(step, context),
        priority: priorityOf("state", (shownSteps.length - index) / 100),
      })),
    ),
  ];
}
