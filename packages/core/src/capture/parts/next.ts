import type { SessionEnding } from "../../adapter/sessions.js";
import { oneLine } from "../../text/index.js";
import { fixedPart, listPart, type Part, ranks } from "../budget.js";
import type { Step } from "../digest/types.js";
import { showPath } from "../paths.js";
import { clipStart, quoted } from "../quote.js";
import type { Scene } from "../scene.js";
import type { Turn } from "../words/turn.js";
import { briefMessage, textOfMessage } from "./agent.js";
import { openTasks } from "./plans.js";
import { showCommand, showOutcome, standingFailures } from "./runs.js";

/** What the host did, after its name. */
export const endings: Readonly<Record<SessionEnding, string>> = {
  finished: "finished its last turn",
  "usage-limit": "hit its usage limit",
  "context-full": "ran out of context",
  error: "stopped on an error",
  interrupted: "was interrupted by the user",
  "mid-turn": "stopped in mid-turn",
};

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

function advise(scene: Scene, turns: readonly Turn[]): string {
  const { session, plans } = scene.digest;
  const task = openTasks(scene)[0];
  const taskName = task && quoted(scene.scrub.seen(task.title), 120);
  const failure = standingFailures(scene.digest).find(
    ({ kind, subagent }) => !subagent && (kind === "test" || kind === "check"),
  );
  const failing = failure && showCommand(failure, scene);
  const latest = turns.at(-1);
  const request =
    latest && !latest.inherited
      ? `the latest request (turn ${latest.number})`
      : "the work that was handed over";

  if (session.ending === "interrupted") {
    return `The user interrupted the agent during ${request}. Ask them how to go on before repeating its last step.`;
  }
  if (session.ending !== "finished") {
    const start = failing
      ? `, starting from the failing ${failing}`
      : taskName
        ? `, starting from the task ${taskName}`
        : "";
    return `The turn was cut off: carry on with ${request} and whatever is unfinished of the earlier ones${start}.`;
  }
  if (pendingQuestion(scene))
    return "The agent ended on a question, quoted below. Put it to the user, and wait for the answer.";
  if (plans.at(-1)?.approved === false)
    return "The agent's plan is not approved. Ask the user about it before implementing it.";
  const note = failing ? ` The last run of ${failing} failed.` : "";
  if (taskName)
    return `The agent finished its turn with tasks open. Unless the user's words say otherwise, continue with ${taskName}.${note}`;
  return `The agent finished its turn, so do not repeat ${request}. Tell the user where things stand, and wait for their next request.${note}`;
}

function showStep(step: Step, scene: Scene): string {
  return "action" in step
    ? `${step.action} ${showPath(step.path, scene)}`
    : `${showCommand(step, scene)} ${showOutcome(step)}`;
}

export function nextParts(scene: Scene, turns: readonly Turn[]): Part[] {
  const { session, steps, turns: ownTurns } = scene.digest;
  const question = pendingQuestion(scene);
  const words = closingWords(scene);
  const lines = [advise(scene, turns)];
  if (words !== "" && oneLine(words) !== question && words.length <= briefMessage)
    lines.push(`The agent's last words: ${quoted(words, briefMessage)}`);
  else if (words !== "" && !question)
    lines.push(`The agent's closing words: ${quoted(clipStart(oneLine(words), 160), 160)}`);

  const requestAt = ownTurns.at(-1)?.at ?? 0;
  const shownSteps = session.ending === "finished" ? [] : steps;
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
