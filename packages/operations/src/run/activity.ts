import type { Place, SessionEnding, SessionInfo, Sessions } from "@baton-handoff/core";
import { closingQuestion } from "@baton-handoff/core/internal/capture";
import { readSession } from "@baton-handoff/core/internal/kit/transcripts";

/** How much a session holds. Two of these tell what a leg added. */
export interface Activity {
  /** The user's turns. */
  turns: number;
  /** The handoffs that it was given. */
  deliveries: number;
  /** The agent's messages and calls. */
  steps: number;
  /** The question that the agent's last message ends on. */
  question?: string;
  startedAt?: string;
  ending?: SessionEnding;
  resetsAt?: string;
}

export const noActivity: Activity = { turns: 0, deliveries: 0, steps: 0 };

export async function readActivity(
  { cwd, env }: Place,
  sessions: Sessions,
  { id, path }: SessionInfo,
): Promise<Activity> {
  const counts = { ...noActivity };
  let lastWords = "";
  const { startedAt, ending, resetsAt } = await readSession(sessions, path, {
    cwd,
    env,
    id,
    skim: true,
    onEvent(event) {
      if (event.type === "user") counts.turns++;
      else if (event.type === "handoff") counts.deliveries++;
      else if (event.type === "agent" || event.type === "command" || event.type === "file") counts.steps++;
      else return;
      lastWords = event.type === "agent" ? event.text : "";
    },
    onCall(call) {
      if (call.kind !== "event") counts.steps++;
    },
  });
  return { ...counts, question: closingQuestion(lastWords), startedAt, ending, resetsAt };
}

export function hasGrown(before: Activity, now: Activity): boolean {
  return now.turns !== before.turns || now.deliveries !== before.deliveries || now.steps !== before.steps;
}
