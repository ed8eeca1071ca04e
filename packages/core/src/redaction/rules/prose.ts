// Secrets in sentences. The words around a value prove little, so the value itself must look the part.

import { anyOf, gap, re, space, value, wide } from "../fragments.js";
import { passwordWord, tokenWord } from "../names.js";
import type { Candidate, Rule } from "../rule.js";
import { isSecretLiteral } from "../settings.js";
import { isCode, isHexOrUuid, isLocation, looksLikePassword, looksRandom } from "../values.js";

const word = re`[^\s,;:：，。|=]{1,40}`;
/** "for the staging database" */
const ofWhat = re`(?:${space}${anyOf("for of on to at für von zum zur vom pour du de del para do da dos di per voor van от для к do")}(?:${space}${word}){1,4}?)?`;
const verb = anyOf(re`
  is(?:\x20(?:now|still|just))? was will\x20be should\x20be (?:(?:is|was)\x20)?(?:set|changed|reset)\x20to to
  ist lautet war est sera es era é è är er jest je on là adalah это
`);
const link = re`(?:\*\*)?(?:${ofWhat}(?:${space}${verb}(?:${gap}:|(?=[ \t]))|${gap}(?:[:=：]|[-–—→]>?(?= )))|${gap}(?:改成|改为|设置为|设为|就是|是|为|為|は|を|는|은|가)[:：、]?)(?:\*\*)?${gap}(?:\*\*)?`;
const account = re`[\x60"']?[\w.@+-]{2,80}[\x60"']?`;

function isStatedPassword({ value, quoted, groups, before }: Candidate): boolean {
  // "Moved the password to 1a2b3c4" names a commit, and "to" tells little without a verb of change.
  if (/ to $/.test(before) && !/(?:chang|set|updat|rotat)/i.test(before.slice(-80))) return false;
  if (/^[\da-f]{7,8}$/.test(value) && !/ is $/.test(before)) return false;
  if (looksLikePassword(value)) return true;
  return (
    quoted &&
    groups.link !== undefined &&
    !/[:=]/.test(groups.link) &&
    !isCode(value) &&
    /^[\w!@#$%^&* -]+$/.test(value) &&
    isSecretLiteral("password", value)
  );
}

function isOpaque(value: string, minLength: number): boolean {
  return (
    looksRandom(value, minLength) && /^[\w+/=.:~-]+$/.test(value) && !isLocation(value) && !isCode(value)
  );
}

/** Random, and unlike a hash, an address or an id with a prefix of its own. */
function isOpaqueKey(value: string, minLength: number): boolean {
  return (
    isOpaque(value, minLength) &&
    /[a-z]/.test(value) &&
    /[A-Z]/.test(value) &&
    !/^(?:0x|Qm|AAAA|SHA256:|sha\d{1,3}-|(?:pk|msg|req|toolu|call)_)|[\da-f]{12}/.test(value)
  );
}

export const proseRules: Rule[] = [
  {
    // "the password for staging is …", "密码是…", "with password …"
    kind: "password",
    pattern: re`(?:${passwordWord}|\bpwd?\b)(?:(?<link>${link})|${space}|(?<=[${wide}]))${value}`,
    accept: isStatedPassword,
  },
  {
    // "… is the root password"
    kind: "password",
    hint: /(?:is|as) (?:the|my|our) (?:\w{1,20} ){0,2}password/i,
    pattern: re`(?<![^\s"'\x60])(?<secret>[^\s"'\x60]{6,100})["'\x60]? (?:is|as) (?:the|my|our) (?:\w{1,20} ){0,2}password(?! ?(?:hash|field|reset|manager|column|polic))`,
    accept: ({ value }) => looksLikePassword(value),
  },
  {
    // "log in as admin / …", "credentials: admin:…"
    kind: "password",
    hint: /log ?in|logged in|sign ?in|cred|account|user|账号|帐号/i,
    pattern: re`(?:\b(?:(?:log|logged|sign|signed) ?in(?: as| with| using|:| is)|cred(?:ential)?s${ofWhat}(?::| are)?|(?:account|user|user(?:name)? ?/ ?pass(?:word)?):)|[账帐]号(?:密码)?[:：是]?)(?:\*\*)?${gap}${account}(?: / |[/:](?!/))${value}`,
    accept: ({ value }) => looksLikePassword(value) && !value.includes("/") && !isHexOrUuid(value),
  },
  {
    // "the API key for staging is …", "use token …"
    kind: "token",
    pattern: re`(?:(?<strong>${tokenWord})|\b(?:key|clé|clave|chave|chiave|schlüssel)|ключ)(?:(?<link>${link})(?:\r?\n\s{0,4})?|${space}|(?<=[${wide}]))(?=\S{16})${value}`,
    accept: ({ value, groups, before }) => {
      if (
        /(?:public|cache|idempotency|page|primary|host|publishable)[ _-]?(?:key|token)[^\n]{0,40}$/i.test(
          before,
        )
      )
        return false;
      if (!groups.strong) return isOpaqueKey(value, 20);
      const couldBeCommit = /^(?:0x)?[\da-f]{40}$/i.test(value) && (!groups.link || /^(?:0x)/.test(value));
      return isOpaque(value, 16) && !couldBeCommit;
    },
  },
  {
    // A key handed over with no name: "try again with …", "use this one: …"
    kind: "token",
    hint: /[A-Za-z\d]{32}/,
    pattern: re`\b(?:(?:re)?try(?: it| again)? with|(?:use|try) this(?: one)?(?: instead)?:?|here it is:?|authenticate with)${space}[\x60"']?(?<secret>[A-Za-z\d]{32,200})(?![\w/-]|\.\w)`,
    accept: ({ value }) => isOpaqueKey(value, 32),
  },
];
