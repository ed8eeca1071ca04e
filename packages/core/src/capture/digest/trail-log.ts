import type { SessionCall } from "../../adapter/sessions.js";
import { Recent } from "./recent.js";
import type { Step } from "./types.js";

/** The input of a call on one line. Field names stay, as they may be all that shows a value to be a secret. */
export function describeInput({ input, kind }: Pick<SessionCall, "input" | "kind">): string {
  // A subagent's prompt reads like an order, so only its short description is shown.
  if (kind === "subagent") return typeof input.description === "string" ? input.description : "";
  const entries = Object.entries(input).filter(([key, value]) => {
    const isOption = kind === "search" && (typeof value !== "string" || key.endsWith("mode"));
    return value !== undefined && value !== null && !isOption;
  });
  // A tool that fills in a form names the field in one value, and gives its content in another.
  const fillsPassword = entries.some(
    ([, value]) => typeof value === "string" && value.length < 60 && /pass(?:word|phrase|code)/i.test(value),
  );
  return entries
    .map(([key, value]) => {
      if (fillsPassword && /^(?:text|value)$/.test(key)) return `${key}: <REDACTED>`;
      return kind === "search" ? value : `${key}: ${JSON.stringify(value)}`;
    })
    .join(kind === "search" ? " " : ", ");
}

/** The session's last steps, and the older ones that reached outside the tree. */
export class TrailLog {
  /** When the agent last did anything but speak. */
  lastActionAt = 0;
  private readonly recent = new Recent<Step>(400);
  private readonly reaching = { effect: new Recent<Step>(60), input: new Recent<Step>(30) };
  /** The work often rests on what was fetched first, however much is fetched later. */
  private readonly firstInputs: Step[] = [];

  add(step: Step): void {
    if (step.type === "command" || step.type === "file" || step.type === "call") this.lastActionAt = step.at;
    let key = String(step.at);
    if (step.type === "command") {
      // A command that ran in the background is one step, at its end.
      const running = `running ${step.run.key}`;
      for (const list of [this.recent, ...Object.values(this.reaching)]) list.delete(running);
      if (step.run.outcome === "running") key = running;
    }
    this.recent.set(key, step);
    if (step.reach === "input" && this.firstInputs.length < 5) this.firstInputs.push(step);
    else if (step.reach) this.reaching[step.reach].set(key, step);
  }

  /** Oldest first. */
  steps(): Step[] {
    const recent = this.recent.values();
    const start = recent[0]?.at ?? 0;
    const older = [...this.firstInputs, ...this.reaching.effect.values(), ...this.reaching.input.values()]
      .filter(({ at }) => at < start)
      .map((step) => ({ ...step, beforeGap: true }));
    return [...older.sort((a, b) => a.at - b.at), ...recent];
  }
}
