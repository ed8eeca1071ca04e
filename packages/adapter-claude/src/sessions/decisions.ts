import type { SessionEvent } from "@baton-handoff/core";
import { asObject, asObjects, asText, asTexts } from "@baton-handoff/core/internal/kit";
import { type Call, pathOf } from "./calls.js";
import { wordsOf } from "./prompts.js";

function answersOf({ details, text }: Call): [question: string, answer: string][] {
  const recorded = Object.entries(asObject(details.answers));
  if (recorded.length === 0) {
    return [...text.matchAll(/"([^"\n]+)"="([^"]*)"/g)].map(([, question = "", answer = ""]) => [
      question,
      answer,
    ]);
  }
  return recorded.map(([question, answer]) => {
    const notes = asText(asObject(asObject(details.annotations)[question]).notes);
    return [
      question,
      [...new Set([asTexts(answer).join(", ").trim(), notes.trim()])].filter(Boolean).join("\n"),
    ];
  });
}

/** The question, and what the chosen option meant when its label, such as "Both", is too short to say. */
function explained({ input }: Call, question: string, answer: string): string {
  const asked = asObjects(input.questions).find((each) => each.question === question);
  const meaning = asText(asObjects(asked?.options).find(({ label }) => label === answer)?.description);
  return meaning && answer.length <= 20 ? `${question} (${answer}: ${meaning})` : question;
}

/** The words that the user gave with a rejection. */
function feedbackOf({ text }: Call): string {
  const opening = /the user said:|following reason for the rejection:/.exec(text);
  const feedback = opening ? text.slice(opening.index + opening[0].length) : "";
  // Choosing to talk a question over fills the feedback with Claude Code's own instructions.
  if (feedback.trimStart().startsWith("The user wants to clarify these questions.")) return "";
  return wordsOf(feedback.split("\n\nNote: The user's next message", 1)[0]);
}

function* planEvents(call: Call): Generator<SessionEvent> {
  const text = asText(call.details.plan) || asText(call.input.plan);
  const path = asText(call.details.filePath) || asText(call.input.planFilePath) || undefined;
  if (text) yield { type: "plan", text, approved: !call.failed, path };
  if (!call.failed) yield { type: "user", text: "Approved the plan.", via: "plan-approval" };
}

/** What the user decided through a tool: answers, plan approvals and the reasons for rejections. */
export function* decisionEvents(call: Call): Generator<SessionEvent> {
  const isPlan = call.name === "ExitPlanMode" || call.name === "exit_plan_mode";
  if (isPlan) yield* planEvents(call);
  if (call.name === "AskUserQuestion" && !call.failed) {
    for (const [question, text] of answersOf(call))
      if (text) yield { type: "user", text, via: "answer", about: explained(call, question, text) };
  }
  const feedback = call.declined ? feedbackOf(call) : "";
  if (!feedback) return;
  const about = isPlan
    ? "the plan"
    : asText(call.input.command) || `${call.name} ${pathOf(call.input)}`.trim();
  yield { type: "user", text: feedback, via: "rejection", about };
}
