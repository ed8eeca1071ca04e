import type { Handoff } from "../model/index.js";
import { proseLines, withoutQuotes, writersSections } from "./prose.js";

const passing =
  /\b(?:tests?|specs|suite)(?: (?:are|is|all|now|still|have|has))*:? (?:all )?(?:pass(?:es|ed|ing)?|green|succeed(?:s|ed)?)\b|\ball (?:\d+ )?(?:green|passing)\b|测试(?:全部|均|都|已)*通过|テスト[はが]?(?:すべて|全て)?(?:成功|パス|通過)|테스트 ?(?:모두 )?통과|tests? (?:sind )?(?:grün|bestanden)|(?:tests|testes|pruebas) (?:pasan|passam|passando|pasando|verdes|passent)/i;
const hedged =
  /\b(?:not|no|until|once|when|if|unless|before|earlier|previously|should|must|make|get|ensure|confirm|verify|check|whether|except|but|other|only|some|most|fail\w*|unverified|claim\w*|said|\d+ of \d+)\b|n't\b|\b(\d+)\/(?!\1\b)\d+|\[ \]/i;
const failing =
  /\b(?:tests?|specs?|suite|pytest|vitest|jest)\b.{0,80}\b(?:fail(?:s|ed|ing)?|exited [1-9]|red)\b|\bfailing tests?\b|\bnot ok \d/i;
const noLongerFailing =
  /\b(?:no|none|0|not|fixed|if|might|may|could|pre-?existing|unrelated|flaky)\b(?! ok)/i;

function sentencesOf(line: string): string[] {
  return line.split(/(?<=[.!?]) |[。]/).filter((sentence) => sentence.length <= 1000);
}

/** Whether the writer says, as a present fact, that the tests pass. */
export function claimsPassingTests(handoff: Handoff): boolean {
  const lines = writersSections(handoff)
    .filter(({ role }) => role === "done" || role === "verified" || role === "other" || role === "checks")
    .flatMap(proseLines);
  return [handoff.summary, ...lines]
    .flatMap((line) =>
      sentencesOf(withoutQuotes(line.replace(/`[^`]{0,80}test[^`]{0,80}`/g, "tests")).replaceAll("**", "")),
    )
    .some((sentence) => passing.test(sentence) && !hedged.test(sentence.replace(/\b(?:0|no) fail\w*/gi, "")));
}

/** Whether the handoff's own list of open work holds a failing test run. */
export function recordsFailingTests(handoff: Handoff): boolean {
  return handoff.sections
    .filter(({ role }) => role === "open")
    .flatMap(proseLines)
    .flatMap((line) => sentencesOf(line.replace(/(?<=exited \d{1,3})\b.*/, "")))
    .some((sentence) => failing.test(sentence) && !noLongerFailing.test(sentence));
}
