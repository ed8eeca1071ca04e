import type { SessionEnding } from "../../adapter/sessions.js";
import { oneLine } from "../../text/index.js";
import { fixedPart, listPart, type Part, ranks } from "../budget.js";
import type { Run, Step } from "../digest/types.js";
import { showPath } from "../paths.js";
import { clipStart, quoted } from "../quote.js";
import type { Scene } from "../scene.js";
import { segmentsOf } from "../words/segments.js";
import { widthOf } from "../words/terms.js";
import type { Turn } from "../words/turn.js";
import { briefMessage, textOfMessage } from "./agent.js";
import { openTasks } from "./plans.js";
import { isCheck, showCommand, showOutcome, standingFailures } from "./runs.js";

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

/** The question that a finished turn ends on. Options may follow it. */
export function pendingQuestion(scene: Scene): string | undefined {
  if (scene.digest.session.ending !== "finished") return undefined;
  const lines = closingWords(scene)
    .split("\n")
    .filter((line) => line.trim() !== "");
  const start = lines.findLastIndex((line) => !/^\s*(?:[-*]|\w[.)]) /.test(line));
  const end = oneLine(lines.slice(Math.max(0, start)).join("\n"));
  return /[?？؟](?:[\s*_”")]|$)|[か까][。.]$/.test(end) || /[？]/.test(end) ? clipStart(end, 400) : undefined;
}

/** The failure that the work stands at. */
function liveFailure(scene: Scene): string | undefined {
  const failures = standingFailures(scene.digest).filter(({ subagent }) => !subagent);
  const isLastStep = (run: Run): boolean =>
    run === scene.digest.steps.at(-1) && scene.digest.session.ending !== "finished";
  const failure = failures.find((run) => isCheck(run) || isLastStep(run));
  return failure && showCommand(failure, scene, 100);
}

function advise(scene: Scene, turns: readonly Turn[]): string {
  const { session, plans, files } = scene.digest;
  const task = openTasks(scene)[0];
  const taskName = task && quoted(scene.scrub.seen(task.title), 120);
  const failing = liveFailure(scene);
  const latest = turns.at(-1);
  const ownRequest = turns.length > 1 ? `the latest request (turn ${latest?.number})` : "the request";
  const request = latest && !latest.inherited ? ownRequest : "the work that was handed over";
  const plan = plans.at(-1);
  const unapproved = plan && !plan.approved && !files.some(({ at }) => at > plan.at);
  const caution = unapproved
    ? " The agent's plan is not approved: do not implement it before the user agrees."
    : "";

  if (session.ending === "interrupted") {
    return `The user interrupted the agent during ${request}. Ask them how to go on before repeating its last step.`;
  }
  if (session.ending !== "finished") {
    const rest = request === ownRequest && turns.length > 1 ? " and anything unfinished before it" : "";
    const start = failing ? `the failing ${failing}` : taskName && `the task ${taskName}`;
    const lead = isHandingOff(scene)
      ? "The session stopped to make this handoff, so do not make another. Carry on with whatever the user asked for that is unfinished"
      : `The turn was cut off: carry on with ${request}${rest}`;
    return `${lead}${start ? `, starting from ${start}` : ""}.${caution}`;
  }
  if (pendingQuestion(scene))
    return `The agent ended on a question, quoted below. Put it to the user, and wait for the answer.${caution}`;
  const state = `The agent finished its turn on ${request}${failing ? `, with ${failing} failing at its last run` : ""}.`;
  if (taskName && !unapproved) {
    return `${state} Finish anything that its last words leave open. Then, unless the user said otherwise, continue with the open task ${taskName}.`;
  }
  return `${state} Do not redo what is done: tell the user where things stand, and wait for their next request.${caution}`;
}

/** The last sentence that says something. */
function endOf(words: string): string {
  const sentences = segmentsOf(words).map(({ text }) => text);
  const start = sentences.findLastIndex((sentence) => widthOf(sentence.trim()) >= 40);
  return clipStart(oneLine(sentences.slice(Math.max(0, start)).join("")), 240);
}

function showStep(step: Step, scene: Scene): string {
  return "action" in step
    ? `${step.action} ${showPath(step.path, scene)}`
    : `${showCommand(step, scene, 80)} ${showOutcome(step)}`;
}

export function nextParts(scene: Scene, turns: readonly Turn[]): Part[] {
  const { session, steps, turns: ownTurns } = scene.digest;
  const question = pendingQuestion(scene);
  const words = closingWords(scene);
  const statement = oneLine(words)
    .replace(question ?? "", "")
    .trim();
  const lines = [advise(scene, turns)];
  if (words.length > briefMessage) {
    if (!question) lines.push(`The agent's last message ends: ${quoted(endOf(words), 240)}`);
  } else if (statement !== "") lines.push(`The agent's last words: ${quoted(statement, briefMessage)}`);

  const requestAt = ownTurns.at(-1)?.at ?? 0;
  const shownSteps =
    session.ending !== "finished" ||
    standingFailures(scene.digest).some((run) => isCheck(run) && steps.includes(run))
      ? steps
      : [];
  return [
    fixedPart({ role: "next", heading: "Next action", text: lines.join("\n") }),
    listPart(
      "questions",
      "Questions for the user",
      "question",
      question ? [{ text: `The agent asked: ${quoted(question, 400)}`, rank: ranks.essential }] : [],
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
