/**
 * How agents say that they gave an approach up. "It does not work" is absent, as it usually describes
 * the bug. Reverts and failures show the other dead ends, in any language.
 */
const phrases: readonly string[] = [
  String.raw`(?:^|[.!:;,—] |\b(?:i|we|so|and)(?:['’](?:ve|ll|m)| have| am| will)? |\blet me )(?:revert(?:ed|ing)?|roll(?:ed|ing)? (?:\w+ )?back|back(?:ed|ing) (?:\w+ )?out|abandon(?:ed|ing)?|undid|gave up on|ruled out)\b`,
  String.raw`\bdead.end\b|\b(?:did|wo|will)(?:n['’]t| not) (?:work|help)\b|\b(?:approach|attempt) (?:fail|deadlock|br[eo]|does ?n)`,
  "rückgängig gemacht|zurückgenommen|verworfen|sackgasse|funktionierte nicht|nicht funktioniert",
  "revertí|he revertido|deshice|descarté|no funcionó|no ha funcionado|não funcionou|desfiz|\\breverti\\b",
  "n['’]a pas (?:fonctionné|marché)|j['’]ai (?:annulé|abandonné)|non ha funzionato",
  "откатил|не сработал|отказался от",
  "已回滚|回滚了|回退了|已撤销|撤销了|已撤回|放弃了|行不通|不可行|已還原|放棄了",
  "元に戻し|取り消しました|断念|うまくいきませんでした|うまくいかなかった|되돌렸|포기했",
];

let pattern: RegExp | undefined;

/** Where the text speaks of a dead end, or -1. */
export function findDeadEnd(text: string): number {
  // The phrases are in lower case: the `i` flag would triple the time to compile them.
  pattern ??= new RegExp(phrases.join("|"), "m");
  return text.toLowerCase().search(pattern);
}
