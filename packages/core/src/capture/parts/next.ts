import type { SessionEnding } from "../../adapter/sessions.js";
import { clip } from "../../system/index.js";
import { fixedPart, listPart, type Part, ranks } from "../budget.js";
import type { Run, Step } from "../digest/types.js";
import { isCheck } from "../digest/verdict.js";
import { showPath } from "../paths.js";
import { closingQuestion, closingSentences, flatten } from "../prose.js";
import { clipMiddle, clipStart, quoted } from "../quote.js";
import type { Scene } from "../scene.js";
import { widthOf } from "../words/terms.js";
import type { Turn } from "../words/turn.js";
import { briefMessage, textOfMessage } from "./agent.js";
import { sortFailures } from "./failures.js";
import { sessionFiles, touchedFiles } from "./files.js";
import { openTasks, tasksAreStale } from "./plans.js";
import { showCommand, showOutcome } from "./runs.js";

const maxQuestion = 600;
/** A reply narrower than this reports nothing. */
const acknowledgement = 40;

/** What the host did, after its name. */
const endings: Readonly<Record<SessionEnding, string>> = {
  finished: "finished its last turn",
  "usage-limit": "hit its usage limit",
  "context-full": "ran out of context",
  error: "stopped on an error",
  interrupted: "was interrupted by the user",
  "mid-turn": "stopped in mid-turn",
};

/** Whether the turn under way is the one that asked for this handoff. */
function isHandingOff({ digest: { handingOffAt = 0, session, turns, steps } }: Scene): boolean {
  return (
    session.ending === "mid-turn" && handingOffAt > Math.max(turns.at(-1)?.at ?? 0, steps.at(-1)?.at ?? 0)
  );
}

/** `Codex hit its usage limit`. */
export function describeEnding(scene: Scene): string {
  return `${scene.host.label} ${isHandingOff(scene) ? "was handing off" : endings[scene.digest.session.ending]}`;
}

/** The agent's last message, unless the user has spoken since. */
function closingWords(scene: Scene): string {
  const { messages, turns } = scene.digest;
  const last = messages.at(-1);
  return last && last.at > (turns.at(-1)?.at ?? 0) ? textOfMessage(last, scene) : "";
}

/** The question that the session ends on, unless the agent went on without an answer. */
export function pendingQuestion(scene: Scene): string | undefined {
  const { session, messages, steps } = scene.digest;
  const words = closingWords(scene);
  // A question tool that waits for its answer leaves the turn unfinished.
  const isWaiting =
    session.ending === "mid-turn" &&
    /[?？؟]$/.test(words) &&
    (messages.at(-1)?.at ?? 0) > (steps.at(-1)?.at ?? 0);
  const question = session.ending === "finished" || isWaiting ? closingQuestion(words) : undefined;
  return question && clipMiddle(question, maxQuestion);
}

/** The failure that the work stands at, and whether files have changed since. */
function liveFailure(scene: Scene): { command: string; outdated: boolean } | undefined {
  const { digest, tree } = scene;
  const isFinished = digest.session.ending === "finished";
  // A review that changed nothing is not held up by what it ran.
  if (isFinished && scene.parents.length === 0 && sessionFiles(digest, tree).length === 0) return undefined;
  // An agent that went on to commit has put the failure aside.
  const isRecent = (run: Run): boolean =>
    (run.at > (digest.turns.at(-2)?.at ?? 0) || digest.steps.includes(run)) &&
    (isFinished || !digest.commits.some(({ at }) => at > run.at));
  const failure = sortFailures(digest).standing.find((run) =>
    isCheck(run) ? isRecent(run) && !run.subagent : run === digest.steps.at(-1) && !isFinished,
  );
  const outdated = touchedFiles(digest, tree).some(({ at, local }) => !local && at > (failure?.at ?? 0));
  return failure && { command: showCommand(failure, scene, 100), outdated };
}

/** Whether the last request got no more than a "Looking at it now." */
function isOnlyAcknowledged(scene: Scene): boolean {
  const { turns, steps, reads, runs } = scene.digest;
  const requestAt = turns.at(-1)?.at;
  if (requestAt === undefined || [...steps, ...reads, ...runs].some(({ at }) => at > requestAt)) return false;
  return widthOf(closingWords(scene)) < acknowledgement;
}

function advise(scene: Scene, turns: readonly Turn[]): string {
  const { session, plans } = scene.digest;
  const task = tasksAreStale(scene) ? undefined : openTasks(scene)[0];
  const taskName = task && quoted(scene.scrub.seen(task.title), 120);
  const failure = liveFailure(scene);
  const latest = turns.at(-1);
  const asked = turns.length > 1 ? `the latest request (turn ${latest?.number})` : "the request";
  const ownRequest =
    scene.digest.turns.at(-1)?.via === "plan-approval" && plans.length > 0 ? "the approved plan" : asked;
  const request = latest && !latest.inherited ? ownRequest : "the work that was handed over";
  const plan = plans.at(-1);
  const unapproved =
    plan &&
    !plan.approved &&
    !touchedFiles(scene.digest, scene.tree).some(({ at, local }) => !local && at > plan.at);
  const caution = unapproved
    ? " The agent's plan is not approved: do not implement it before the user agrees."
    : "";

  if (pendingQuestion(scene))
    return `The agent ended on a question, quoted below. Put it to the user, and wait for the answer.${caution}`;
  if (session.ending === "interrupted")
    return `The user interrupted the agent during ${request}. Ask them how to go on before repeating its last step.${caution}`;
  if (session.ending !== "finished") {
    const rest = request === ownRequest && turns.length > 1 ? " and anything unfinished before it" : "";
    const lead = isHandingOff(scene)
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
  if (isOnlyAcknowledged(scene) && !unapproved) {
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

function showStep(step: Step, scene: Scene): string {
  return "action" in step
    ? `${step.action} ${showPath(step.path, scene)}`
    : `${showCommand(step, scene, 80)} ${showOutcome(step)}`;
}

export function nextParts(scene: Scene, turns: readonly Turn[]): Part[] {
  const { session, steps, turns: ownTurns } = scene.digest;
  const question = pendingQuestion(scene);
  const lines = [advise(scene, turns), quoteClosing(closingWords(scene), question)].filter(Boolean);

  const requestAt = ownTurns.at(-1)?.at ?? 0;
  const shownSteps = session.ending !== "finished" || liveFailure(scene) ? steps : [];
  return [
    fixedPart({ role: "next", heading: "Next action", text: lines.join("\n") }),
    listPart(
      "questions",
      "Questions for the user",
      "question",
      question ? [{ text: `The agent asked: ${quoted(question, maxQuestion)}`, rank: ranks.essential }] : [],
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
        text: showStep(step, scene),
        rank: ranks.state + (shownSteps.length - index) / 100,
      })),
    ),
  ];
}
