import leven from "leven";

const maxEdits = 2;

/** The known name that was most likely meant: one a slip or two away, or `claude` for `claude-code`. */
function nearestName(typed: string, known: readonly string[]): string | undefined {
  const word = typed.toLowerCase();
  const edits = (name: string): number => leven(word, name.toLowerCase(), { maxDistance: maxEdits + 1 });
  const [nearest] = known
    .filter((name) => edits(name) <= Math.min(maxEdits, name.length / 2))
    .sort((a, b) => edits(a) - edits(b));
  return nearest ?? known.find((name) => word.split(/[\s_-]/).includes(name));
}

/** A question to put before an error's list of choices, or nothing. It never repeats what was typed. */
export function didYouMean(typed: string, known: readonly string[]): string {
  const name = nearestName(typed, known);
  return name ? `Did you mean ${name}? ` : "";
}
