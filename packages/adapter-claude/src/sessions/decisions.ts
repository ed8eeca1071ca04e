// What the user decided through a tool.

import type { SessionEvent } from "@baton-handoff/core";
import { asObject, asObjects, asText, asTexts, type ToolCall, valueAt } from "@baton-handoff/core/kit";
import { feedbackIn } from "./results.js";

function answersOf({ details = {}, text, outcome }: ToolCall): [question: string, answer: string][] {
  const recorded = Object.entries(asObject(details.answers));
  if (outcome !== "passed" || recorded.length === 0) {
    // A user who leaves a set of questions to talk it over has answered some of them.
    const pairs =
      outcome === "passed" ? /"([^"\n]+)"="([\s\S]*?)"(?=[,. ]|$)/g : /^- "(.+)"\n +Answer: (.+)/gm;
    return Array.from(text.matchAll(pairs), ([, question = "", answer = ""]) => [question, answer]);
  }
  return recorded.map(([question, answer]) => {
    const notes = asText(valueAt(details.annotations, question, "notes"));
    return [
      question,
      [...new Set([asTexts(answer).join(", ").trim(), notes.trim()])].filter(Boolean).join("\n"),
    ];
  });
}

/** The question, and what the chosen option meant when its label, such as "Both", is too short to say. */
function explained({ input }: ToolCall, question: string, answer: string): string {
  const asked = asObjects(input.questions).find((each) => each.question === question);
  const meaning = asText(asObjects(asked?.options).find(({ label }) => label === answer)?.description);
  return meaning && answer.length <= 20 ? `${question} (${answer}: ${meaning})` : question;
}

export function* questionEvents(call: ToolCall): Generator<SessionEvent> {
  const questions = asObjects(call.input.questions)
    .map(({ question }) => asText(question))
    .join("\n");
  if (call.outcome === "unknown" && questions) yield { type: "agent", text: questions };
  for (const [question, text] of answersOf(call)) {
    if (text) yield { type: "user", text, via: "answer", about: explained(call, question, text) };
  }
  // The user may write a reply of their own beside the options, or in their place.
  const text = asText(call.details?.response) || /^The user responded: ([\s\S]+)/.exec(call.text)?.[1];
  if (text) yield { type: "user", text, via: "answer", about: questions };
}

export function* planEvents({
  input,
  details = {},
  outcome,
  text: shown,
}: ToolCall): Generator<SessionEvent> {
  const text =
    asText(details.plan) || shown.split(/^## Approved Plan.*:\n/m)[1]?.trim() || asText(input.plan);
  const path = asText(details.filePath) || asText(input.planFilePath) || undefined;
  const approved = outcome === "passed";
  if (text) yield { type: "plan", text, approved, path };
  if (approved) yield { type: "user", text: "Approved the plan.", via: "plan-approval" };
  const feedback = outcome === "declined" ? feedbackIn(shown) : "";
  if (feedback) yield { type: "user", text: feedback, via: "rejection", about: "the plan" };
}
