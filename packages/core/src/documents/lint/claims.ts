import type { Handoff, Role } from "../../model/index.js";
import { proseLines, withoutQuotes } from "./prose.js";

/** Sections that report. In the others, passing tests are a wish. */
const reportingRoles: readonly Role[] = ["done", "verified", "checks", "open", "next", "files", "other"];

const passing = new RegExp(
  [
    /\b(?:tests?|specs|test suite|suite)(?: (?:are|is|all|now|still|have|has))*:? (?:all |\d+\/\d+ )?(?:pass(?:es|ed|ing)?|green|succeed(?:s|ed)?)\b/,
    /\b(?:pass(?:es|ed)) all (?:the )?tests\b/,
    /\b(?:tests|testes|pruebas) (?:sind )?(?:grün|bestanden|pasan|pasando|passam|passando|verdes|passent)/,
    /测试(?:全部|均|都|已)*通过|テスト[はが]?(?:すべて|全て)?(?:成功|パス|通過)|테스트 ?(?:모두 )?통과/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "i",
);
const hedgeBefore =
  /\b(?:not|no|until|once|when|if|unless|so|should|must|make|get|ensure|confirm|verify|check|whether|other|only|some|most|claim\w*|said|unverified|expect\w*)\b|n't\b|\[ \]/i;
const hedgeAnywhere =
  /\b(?:except|but|before|earlier|previously|fail\w*|\d+ of \d+)\b|\b(\d+)\/(?!\1\b)\d+|\?/i;
/** What may stand before "tests" when all of them are meant. */
const unqualified = /(?:^|[^a-z\s]|\b(?:all|the|and|full|whole|existing)) *$/i;

const failing =
  /\b(?:tests?|specs?|suite|pytest|vitest|jest)\b.{0,80}\b(?:fail(?:s|ed|ing)?|exited [1-9])\b|\bfailing tests?\b/i;
const notFailing = /\b(?:no|none|0|not|fixed|if|might|may|could|pre-?existing|unrelated|flaky)\b/i;

function sentencesOf(line: string): string[] {
  return line.split(/(?<=[.!?]) |[。;]/).filter((sentence) => sentence.length <= 1000);
}

/** Whether the writer says, as a present fact, that `all` the tests pass, or only `some` kind of them. */
export function claimedPassing(handoff: Handoff): "all" | "some" | undefined {
  const lines = handoff.sections.filter(({ role }) => reportingRoles.includes(role)).flatMap(proseLines);
  const openings = [handoff.summary, ...lines]
    .map((line) =>
      withoutQuotes(line.replace(/`[^`]{1,160}`/g, (code) => (code.includes("test") ? "tests" : code))),
    )
    .flatMap((line) => sentencesOf(line.replace(/\*\*|\b(?:0|no) fail\w*/gi, "")))
    .flatMap((sentence) => {
      const at = sentence.search(passing);
      const opening = sentence.slice(0, at);
      return at === -1 || hedgeBefore.test(opening) || hedgeAnywhere.test(sentence) ? [] : opening;
    });
  if (openings.length === 0) return undefined;
  return openings.some((opening) => unqualified.test(opening)) ? "all" : "some";
}

/** Whether the handoff's own list of open work holds a failing test run. */
export function recordsFailingTests(handoff: Handoff): boolean {
  return handoff.sections
    .filter(({ role }) => role === "open")
    .flatMap(proseLines)
    .flatMap(sentencesOf)
    .some(
      (sentence) =>
        failing.test(sentence) && !notFailing.test(sentence.replace(/(?<=exited \d{1,3})\b.*|: .*/, "")),
    );
}
