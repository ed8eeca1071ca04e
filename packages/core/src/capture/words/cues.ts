// Wording that marks a sentence, in the languages that agents are most used in.

/**
 * How agents say that they gave an approach up. "It does not work" is absent, as it usually describes
 * the bug. Reverts and failures show the other dead ends, in any language.
 */
const deadEndCues: readonly string[] = [
  String.raw`(?:^|[.!:;,—] |\b(?:i|we|so|and)(?:['’](?:ve|ll|m)| have| am| will)? |\blet me )(?:revert(?:ed|ing)?|roll(?:ed|ing)? (?:\w+ )?back|back(?:ed|ing) (?:\w+ )?out|abandon(?:ed|ing)?|undid|gave up on|ruled out)\b`,
  String.raw`\bdead.end\b|\b(?:did|wo|will)(?:n['’]t| not) (?:work|help)\b|\b(?:approach|attempt) (?:fail|deadlock|br[eo]|does ?n)`,
  "rückgängig gemacht|zurückgenommen|verworfen|sackgasse|funktionierte nicht|nicht funktioniert",
  "revertí|he revertido|deshice|descarté|no funcionó|no ha funcionado|não funcionou|desfiz|\\breverti\\b",
  "n['’]a pas (?:fonctionné|marché)|j['’]ai (?:annulé|abandonné)|non ha funzionato",
  "откатил|не сработал|отказался от",
  "已回滚|回滚了|回退了|已撤销|撤销了|已撤回|放弃了|行不通|不可行|已還原|放棄了",
  "元に戻し|取り消しました|断念|うまくいきませんでした|うまくいかなかった|되돌렸|포기했",
];

let deadEndPattern: RegExp | undefined;

/** Where the text speaks of a dead end, or -1. */
export function findDeadEnd(text: string): number {
  // The phrases are in lower case: the `i` flag would triple the time to compile them.
  deadEndPattern ??= new RegExp(deadEndCues.join("|"), "m");
  return text.toLowerCase().search(deadEndPattern);
}

/**
 * Wording that makes a sentence a standing order. Many rules have none, so this only adds to a score:
 * it saves those like "never push to main", whose words are all common.
 */
const orderCues: readonly string[] = [
  String.raw`\b(?:never|always|must|mustn['’]?t|avoid|from now on|going forward|under no|make sure|be sure|remember|off.limits|not allowed)\b`,
  String.raw`(?<!\b(?:i|they|you|that|which|tests?) )\b(?:do not|don['’]?t)\b|^(?:please |and |but )?(?:no|only|stop|keep|leave)\b(?![,.!])|, not \w|\binstead of\b`,
  String.raw`\b(?:niemals|nie|immer|auf keinen|darf(?:st)? (?:nicht|kein)|bitte (?:nicht|kein)|ab (?:jetzt|sofort))`,
  String.raw`\b(?:nunca|jamás|jamais|siempre|sempre|toujours|mai|surtout pas|désormais|a partir de (?:ahora|agora)|no (?:toques|cambies|uses)|não (?:mexa|altere|use))(?![a-zß-ž])`,
  "никогда|всегда|нельзя|обязательно|не (?:трогай|меняй|используй|надо)",
  "不要|不能|不许|不准|禁止|务必|務必|必须|必須|一律|千万|以后都|别(?:动|改|用)",
  "ないで|必ず|絶対|常に|今後|절대|반드시|항상|지 ?마|말고|금지",
];

let orderPattern: RegExp | undefined;

export function soundsLikeOrder(text: string): boolean {
  // The phrases are in lower case: the `i` and `u` flags would triple the time to compile them.
  orderPattern ??= new RegExp(orderCues.join("|"));
  return orderPattern.test(text.toLowerCase());
}
