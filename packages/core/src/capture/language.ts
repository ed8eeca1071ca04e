import { termsOf } from "./words/terms.js";

/** Only scripts that one language has nearly to itself. Kana comes first, as Japanese also uses Han. */
const scripts: readonly (readonly [string, RegExp, number])[] = [
  ["Japanese", /[\u3041-\u30FF]/g, 0.08],
  ["Korean", /[\uAC00-\uD7AF]/g, 0.15],
  ["Chinese", /[\u3400-\u9FFF]/g, 0.15],
  ["Thai", /[\u0E00-\u0E7F]/g, 0.3],
  ["Greek", /[\u0370-\u03FF]/g, 0.3],
  ["Hebrew", /[\u05D0-\u05EA]/g, 0.3],
];

/** Frequent words that the other languages here do not share. */
const commonWords: Readonly<Record<string, string>> = {
  English: "the and this that with should please you it of then must not are what",
  German: "der die das und nicht ist bitte mit für ein eine auf wir ich auch nur werden",
  Spanish: "el los las y con pero ahora hay muy debe deben una cuando también sin",
  French: "les et est pas une dans pour avec vous je il faut sur du ne",
  Portuguese: "não uma você com em também agora são deve isso ao mas",
  Italian: "che non di per della sono anche questo gli adesso nel",
  Dutch: "het een niet van ook moet voor deze naar maar",
  Russian: "что это нет только нужно как чтобы если пожалуйста и",
  Ukrainian: "що це ні тільки потрібно як щоб якщо будь і",
};

/** The language of the user's prose, when it is plain. */
export function detectLanguage(prose: string): string | undefined {
  const letters = prose.replace(/[\s\d!-@[-`{-~]+/g, "").length;
  const script = scripts.find(
    ([, pattern, share]) => (prose.match(pattern)?.length ?? 0) > Math.max(3, letters * share),
  );
  if (script) return script[0];
  const terms = termsOf(prose);
  const [best, second] = Object.entries(commonWords)
    .map(([language, list]) => {
      const words = new Set(list.split(" "));
      return { language, hits: terms.filter((term) => words.has(term)).length };
    })
    .sort((a, b) => b.hits - a.hits);
  return best && best.hits >= 3 && best.hits >= 3 * (second?.hits ?? 0) ? best.language : undefined;
}
