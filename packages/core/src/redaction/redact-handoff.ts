import type { Handoff, RedactedHandoff } from "../model/index.js";
import { redactText } from "./redact-text.js";

/** Redacts every string of a handoff. `kinds` names what was removed, sorted. */
export function redactHandoff(handoff: Handoff): { handoff: RedactedHandoff; kinds: string[] } {
  const kinds = new Set<string>();
  const json = JSON.stringify(handoff, (_, value: unknown) => {
    if (typeof value !== "string") return value;
    const result = redactText(value);
    for (const kind of result.kinds) kinds.add(kind);
    return result.text;
  });
  return { handoff: JSON.parse(json), kinds: [...kinds].sort() };
}
