/** How agents say that they gave an approach up. Reverts and failures show the rest, in any language. */
const phrases: readonly string[] = [
  String.raw`\b(?:revert(?:ed|ing)|roll(?:ed|ing) (?:\w+ )?back|back(?:ed|ing) (?:\w+ )?out|abandon(?:ed|ing)|dead.end|gave up on|ruled out|undid)\b`,
  String.raw`\b(?:did|does|wo|will|ca)(?:n['’]t| ?not) (?:work|help)\b|\b(?:approach|attempt) (?:fail|deadlock|br[eo])`,
  "rückgängig|zurückgenommen|verworfen|sackgasse|funktionierte? nicht|nicht funktioniert",
  "revert[ií](?:d[oa])?(?![a-z])|deshice|descart[ée]|no funcion[aóo]|não funcion|desfiz",
  "ne (?:fonctionne|marche) pas|n['’]a pas (?:fonctionné|marché)|j['’]ai (?:annulé|abandonné)|non funziona",
  "откатил|не сработал|отказался от",
  "已回滚|回滚了|回退了|已撤销|撤销了|已撤回|放弃了|行不通|不可行|已還原|放棄了",
  "元に戻し|取り消しました|断念|うまくいきません|うまくいかな|되돌렸|포기했",
];

let pattern: RegExp | undefined;

/** Where the text speaks of a dead end, or -1. */
export function findDeadEnd(text: string): number {
  pattern ??= new RegExp(phrases.join("|"), "i");
  return text.search(pattern);
}
