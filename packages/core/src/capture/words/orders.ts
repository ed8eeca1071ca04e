/**
 * Wording that makes a sentence a standing order. Many rules have none, so this only adds to a score:
 * it saves those like "never push to main", whose words are all common.
 */
const phrases: readonly string[] = [
  String.raw`\b(?:never|always|must|mustn['’]?t|avoid|from now on|going forward|under no|make sure|be sure|remember|off.limits|not allowed)\b`,
  String.raw`(?<!\b(?:i|they|you|that|which|tests?) )\b(?:do not|don['’]?t)\b|^(?:please |and |but )?(?:no|only|stop|keep|leave)\b(?![,.!])|, not \w|\binstead of\b`,
  String.raw`\b(?:niemals|nie|immer|auf keinen|darf(?:st)? (?:nicht|kein)|bitte (?:nicht|kein)|ab (?:jetzt|sofort))`,
  String.raw`\b(?:nunca|jamás|jamais|siempre|sempre|toujours|mai|surtout pas|désormais|a partir de (?:ahora|agora)|no (?:toques|cambies|uses)|não (?:mexa|altere|use))(?![a-zß-ž])`,
  "никогда|всегда|нельзя|обязательно|не (?:трогай|меняй|используй|надо)",
  "不要|不能|不许|不准|禁止|务必|務必|必须|必須|一律|千万|以后都|别(?:动|改|用)",
  "ないで|必ず|絶対|常に|今後|절대|반드시|항상|지 ?마|말고|금지",
];

let pattern: RegExp | undefined;

export function soundsLikeOrder(text: string): boolean {
  // The phrases are in lower case: the `i` and `u` flags would triple the time to compile them.
  pattern ??= new RegExp(phrases.join("|"));
  return pattern.test(text.toLowerCase());
}
