// Wording that marks a sentence, in the languages that agents are most used in.

import { compiled } from "../../system/index.js";

/**
 * How agents say that they gave an approach up. "It does not work" is absent, as it usually describes
 * the bug. Reverts and failures show the other dead ends, in any language.
 */
const deadEndCues: readonly string[] = [
  String.raw`(?:^|[.!:;,—] |\b(?:i|we|so|and)(?:['’](?:ve|ll|m)| have| am| will)? |\blet me )(?:revert(?:ed|ing)?|roll(?:ed|ing)? (?:\w+ )?back|back(?:ed|ing) (?:\w+ )?out|abandon(?:ed|ing)?|undid|gave up on|ruled out)\b`,
  String.raw`\bdead.end\b|(?<!\b(?:why|if|your?)\b[^.\n]{0,80})\b(?:did|wo|will)(?:n['’]t| not) (?:work|help)\b|\b(?:approach|attempt) (?:fail|deadlock|br[eo]|does ?n)`,
  String.raw`\b(?:i|we) (?:also |first |already )?tried\b.{5,200}\b(?:but|only to)\b|\bmade (?:no difference|(?:it|things) worse)|\b(?:no luck|not viable|a non-starter|red herring|scrapp(?:ed|ing)|ditch(?:ed|ing)|giv(?:e|ing) up on)\b|\b(?:dropp(?:ed|ing)|discard(?:ed|ing)) (?:that|this|the) (?:\w+ )?(?:idea|approach)|\bturned out (?:not|to be (?:too|wrong|slower|worse))`,
  "(?:versucht|probiert|ausprobiert).{0,120}(?:aber|doch)|brachte nichts|nichts gebracht|aufgegeben",
  "(?:probé|intenté|tentei|essayé|provato).{5,160}(?:pero|mas|mais|ma) |no sirvió|abandoné|пробовал.{5,160} но |не помог",
  "(?:试了|试过|尝试了|尝试过).{2,80}(?:但|不过|结果)|没有效果|不管用|試し(?:た|ました)が|効果がな|やめました|見送り|諦め|시도했(?:지만|으나)|효과가 없",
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
  deadEndPattern ??= compiled(new RegExp(deadEndCues.join("|"), "m"));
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
  orderPattern ??= compiled(new RegExp(orderCues.join("|")));
  return orderPattern.test(text.toLowerCase());
}

/** Wording by which the user only tells the agent to go on. */
export const onlyUrges =
  /\b(?:continue|go on|keep going|carry on|proceed|weiter|sigue)\b|继续|続け|계속|продолж/i;
