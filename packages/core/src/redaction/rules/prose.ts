// Secrets in sentences. The words around a value prove little, so the value itself must look the part.

import { anyOf, gap, re, space, value, wide } from "../fragments.js";
import { passwordWord, tokenWord } from "../names.js";
import type { Candidate, Rule } from "../rule.js";
import { isSecretLiteral } from "../settings.js";
import { keywordStarts } from "../starts.js";
import { isCode, isLocation, looksLikeKey, looksLikePassword, looksRandom } from "../values.js";

const preposition = anyOf(
  "for of on to at für von zum zur vom pour du de del para do da dos di per voor van от для к",
);
/** "for the staging database", "(prod)" */
const ofWhat = re`(?:${space}${preposition}(?:${space}[^\s,;:：，。|=]{1,40}){1,4}?| \([\w -]{1,30}\))?`;
const verb = anyOf(re`
  is(?:\x20(?:now|still|just))? was will\x20be should\x20be (?:(?:is|was)\x20)?(?:set|changed|reset)\x20to to
  ist lautet war est sera es era é è är er jest je on là adalah это
`);
const particle = anyOf("改成 改为 设置为 设为 就是 是 为 為 は を 는 은 가");
const bold = re`(?:\*\*)?`;
const sign = "(?:[:=：](?![-?])|[-–—→]>?(?= ))";
const connective = re`['’]s(?= )|${ofWhat}(?:${space}${verb}(?:${gap}:|(?=\s))|${gap}${sign})|${gap}${particle}[:：、]?`;
const link = `${bold}(?:${connective})${bold}${gap}${bold}`;
const afterWord = `(?:(?<link>${link})|${space}|(?<=[${wide}]))`;

const loginCue = anyOf(re`
  \b(?:log|logged|sign|signed)\x20?in(?:\x20as|\x20with|\x20using|\x20is|:)
  \bcred(?:ential)?s(?:\x20for\x20[\w\x20-]{1,40}?)?(?::|\x20are)?
  \b(?:user(?:name)?|id|login)\x20?/\x20?(?:pass(?:word)?|pwd?)(?::|\x20is|\x20are)?
  \b(?:account|user):(?=[^/\n]{1,80}\x20/)
  \b(?=(?:admin|root)\x20/\x20)
  [账帐]号(?:密码)?[:：是]?
`);
const account = re`[\x60"']?[\w.@+-]{2,80}[\x60"']?`;

const changesPassword =
  /\b(?:chang|(?:re)?set|updat|rotat)\w{0,4} (?:(?:[\w'-]+ ){0,4}(?:pass|pw)[^\n.]{0,60} )?to .?$/i;
const notSecret =
  /(?:public|cache|idempotency|page|primary|host|publishable|site)[ _-]?(?:key|token)(?:(?!key|token|secret|passw)[^\n]){0,100}$/i;
const namesAnId =
  /(?:sha|md5|hash|sum|digest|commit|etag|trace|fingerprint|address|mint|nonce|\bid\b|[_-]id|version)[^\n]{0,40}$/i;
const namesACamelCaseId = /[a-z]I[dD]\b[^\n]{0,40}$/;

function isStatedPassword({ value, quoted, groups, before }: Candidate): boolean {
  // "to" tells little without a verb of change, and "password reset 1a2b3c4" names a commit.
  if (/ to .?$/.test(before) && !changesPassword.test(before)) return false;
  if (/^[\da-f]{7,8}$|^[\da-f]{40}$/.test(value) && !/ is .?$/.test(before)) return false;
  if (looksLikePassword(value)) return true;
  const isPassphrase =
    /^(?:[a-z]{3,12}-){3,8}[a-z]{3,12}(?<!ed)$/.test(value) && !/pass|auth|token/.test(value);
  if (isPassphrase && groups.link) return true;
  // Quotes make a password of a plain word, or of a phrase of three words or more.
  const isStated = quoted && /^[^:=>-]+$/.test(groups.link ?? "") && !isCode(value);
  return isStated && /^[\w!@#$%^&*-]+(?:(?: \w+){2,24})?$/.test(value) && isSecretLiteral("password", value);
}

function isStatedToken({ value, groups, before }: Candidate): boolean {
  if (notSecret.test(before)) return false;
  // Many services give out 32 hex digits. With no word for its kind, such a key is someone's credential.
  const isOwnKey =
    /^[\da-f]{32}$/.test(value) && /\b(?:my|our|use(?: the| this)?) key\b.{0,60}$/i.test(before);
  if (!groups.strong) return isOwnKey || looksLikeKey(value, 20);
  const isCommitOrAddress = /^0x[\da-f]{40}$/i.test(value) || (!groups.link && /^[\da-f]{40}$/.test(value));
  const isOpaque =
    looksRandom(value, 16) && /^[\w+/=.:~-]+$/.test(value) && !isLocation(value) && !isCode(value);
  return isOpaque && !isCommitOrAddress;
}

function isKeyNearby({ value, groups, before }: Candidate): boolean {
  if (notSecret.test(before) || namesAnId.test(before) || namesACamelCaseId.test(before)) return false;
  const isIntroduced =
    /(?:[:=]|\bis|\bnow)\s+.?$/.test(before) && !/^(?:key|login)$/i.test(groups.word ?? "");
  return looksLikeKey(value, 24) || (isIntroduced && /^(?:[\da-f]{16}){2,4}$/.test(value));
}

export const proseRules: Rule[] = [
  {
    // "the password for staging is …", "密码是…", "with password …"
    kind: "password",
    starts: keywordStarts,
    pattern: re`(?:${passwordWord}|\b(?:pwd?|(?:my|db) ?pass|clave(?= es))\b)${afterWord}${value}`,
    accept: isStatedPassword,
  },
  {
    // "… is the root password"
    kind: "password",
    hint: /[ia]s (?:the|my|our) (?:\w{1,20} ){0,2}password/i,
    pattern: re`(?<![^\s"'\x60])(?<secret>[^\s"'\x60]{6,100})["'\x60]? [ia]s (?:the|my|our) (?:\w{1,20} ){0,2}password(?! ?(?:hash|field|input|reset|manager|column|polic))`,
    accept: ({ value }) => looksLikePassword(value),
  },
  {
    // "log in as admin / …", "credentials: admin:…"
    kind: "password",
    hint: /(?:log|logged|sign|signed) ?in|cred|\S \/ |\/ ?p[aw]|[账帐]号/i,
    pattern: `${loginCue}${bold}${gap}${account}(?: / |[/:](?!/))${value}`,
    accept: ({ value }) =>
      looksLikePassword(value) && !value.includes("/") && !/^[\da-f]{7,40}$|^L?\d{1,5}\b/.test(value),
  },
  {
    // "the API key for staging is …", "use token …"
    kind: "token",
    hint: /(?<![\w+/.~-])[\w+/.~-]{16}/,
    starts: keywordStarts,
    pattern: re`(?:(?<strong>${tokenWord})|\b(?:key|clé|clave|chave|chiave|schlüssel)|ключ)${afterWord}(?:\r?\n\s{0,4})?(?=\S{16})${value}`,
    accept: isStatedToken,
  },
  {
    // Any other wording, if the value is unmistakably a key and stands close by: on the same line, or
    // below a line that ends in a colon. The next labelled item of a list is another matter.
    kind: "token",
    hint: /(?<![\w+/-])[\w+/-]{24}/,
    starts: keywordStarts,
    pattern: re`(?<word>${tokenWord}|${passwordWord}|\b(?:key|jwt|login)|_key)(?![a-z])(?:(?!", "\w+: )[^\n]){0,80}?(?:[ (:=]|:\s{1,8})\\{0,7}["'\x60]?(?<secret>[\w+/-]{24,2048}={0,2})(?![\w+/=@(-]|[.:]\w)`,
    accept: isKeyNearby,
  },
  {
    // A key handed over with no name: "try again with …", "use this one: …"
    kind: "token",
    hint: /try (?:it |again |with|this)|use this|here it is|authenticate with/i,
    pattern: re`\b(?:(?:re)?try(?: it| again)? with|(?:use|try) this(?: one)?(?: instead)?:?|here it is:?|authenticate with)${space}[\x60"']?(?<secret>[A-Za-z\d]{32,200})(?![\w/-]|\.\w)`,
    accept: ({ value }) => looksLikeKey(value, 32),
  },
];
