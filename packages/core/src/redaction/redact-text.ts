import { marker } from "./rule.js";
import { rules } from "./rules/index.js";

/** Replaces each secret with `<REDACTED>` and changes nothing else. `kinds` names what was removed, sorted. */
export function redactText(text: string): { text: string; kinds: string[] } {
  const kinds = new Set<string>();
  let result = text;
  for (const rule of rules) {
    result = result.replace(rule.pattern, () => {
      kinds.add(rule.kind);
      return marker;
    });
  }
  return { text: result, kinds: [...kinds].sort() };
}
