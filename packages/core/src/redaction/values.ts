// What a value looks like. These tests only ever judge a value that a name, a prefix or a sentence points to.

import { compiled } from "../system/index.js";
import { anyOf, re } from "./fragments.js";

const ordinaryWords = anyOf(re`
  true false null nil none undefined yes no on off n/a todo tbd fixme
  string str text number int integer bool boolean bytes any object void never unknown
  optional mandatory empty blank set unset same new old current default auto hidden absent present
  wrong invalid valid correct incorrect weak strong short long ok okay done error reset fine good gone lost
  plain plaintext hash bcrypt scrypt prompt ask env file stdin vault keychain keyring
  read write inherit include omit bearer basic value input field data user username name email
  test foo bar baz pw pwd pass above below here [a-z]{3,16}(?:ed|ing|able|ly)
`);
const standards = anyOf(re`
  sha md aes rsa hmac hs rs es ed base utf argon pbkdf blake oauth scram-sha ipv tls u?int float varchar char rfc iso pkcs fido
`);
const units = anyOf("ms s min h d x k [kmg]b % bits? bytes? char[a-z]{0,7} digits? words?");
const technicalTerms = anyOf(re`
  ${standards}[-#(]?\d{1,5}(?:id|[a-z])?(?:[-_./()+][\w./()+-]{0,24})?
  (?:x25519|x509|1password|auth0|i18n|l10n|e2e|2fa|k8s)(?:[-_/][a-z/-]{1,20})?
  [v^~<>=]{0,2}\d{1,4}(?:\.[\dx]{1,4}){1,3}(?:-[\w.]{1,20})?
  #\d{1,7}
  (?:min|max)-?\d{1,3}-?${units}?
  0x[\da-f]{1,4}
  \d{4}-\d\d-\d\d[t\d:.z]{0,14}
  \d{1,4}(?:[-/]\d{1,4})?\+?(?:-?${units})?
`);
const ordinaryTerm = new RegExp(`^(?:${ordinaryWords}|${technicalTerms})$`);

/** A word that settings and sentences use about a secret, such as `required`, `SHA-256` or `12-character`. */
export function isOrdinaryTerm(value: string): boolean {
  return compiled(ordinaryTerm).test(value.toLowerCase());
}

/** The share of a value's letters and digits that stand in pronounceable words. */
function wordShare(value: string): number {
  const sample = value.slice(0, 200);
  const mixesCase = /[a-z]/.test(sample);
  let inWords = 0;
  let total = 0;
  for (const piece of sample.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? []) {
    total += piece.length;
    const pronounceable = /[aeiouy]/i.test(piece) && !/[^aeiouy]{5}|q[^ul]|[jvz][^aeiouy]/i.test(piece);
    const shouts = mixesCase && /^[A-Z]{5}/.test(piece) && !sample.includes("_");
    if (piece.length > 2 && pronounceable && !shouts) inWords += piece.length;
  }
  return total === 0 ? 1 : inWords / total;
}

/** The shape of commit hashes, checksums and ids, which only a strong label makes a secret. */
export function isHexOrUuid(value: string): boolean {
  return /^(?:0x)?[\da-f]{7,256}$|^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i.test(value);
}

/** Whether a value is at least this long, and machine-made rather than made of words. */
export function looksRandom(value: string, minLength: number): boolean {
  if (value.length < minLength || /[^!-~]/.test(value)) return false;
  if (isHexOrUuid(value)) return true;
  // Short words between separators, as in `my-ci-key-v2`, are not random.
  const hasRandomRun = /[A-Za-z\d+/]{8}|[a-z][A-Z]\d|\d[A-Z][a-z]/.test(value);
  // Names seldom have digits in more than two places.
  const hasScatteredDigits = /^(?:[A-Za-z]{0,40}\d{1,9}(?=[A-Za-z])){3}/.test(value);
  return hasRandomRun && (hasScatteredDigits || wordShare(value) < (/\d/.test(value) ? 0.7 : 0.55));
}

/** A path, a URL, an e-mail address or a file name: it says where a secret is, or whose. */
export function isLocation(value: string): boolean {
  const start =
    /^(?:[a-z][a-z\d+.-]{0,20}:\/\/|(?:\.{1,2}|~)[/\\]|[a-z]:\\|(?:arn|env|file|vault|ref|ssm):)/i;
  const file = /^[\w@./\\-]{0,200}\.(?:[a-z]{1,5}|p8|p12|mp[34])(?:[:#]L?\d{1,6}(?:[:-]L?\d{1,6})?)?$/;
  const hasExtension = /[/\\@]|^\D*$|\.(?:[a-z]{1,3}|json|ya?ml|toml|html|java|conf)(?:[:#]|$)/.test(value);
  if (start.test(value) || (file.test(value) && hasExtension)) return true;
  const isPath = value.includes("/") && /^[\w@./-]{1,400}$/.test(value);
  return isPath && wordShare(value) > (/[A-Z].*[A-Z]/.test(value) ? 0.8 : 0.5);
}

/** A name of several words, such as `hashedPassword` or `DB_PASS_2`. `MyPass1` and `summer_2024` are passwords. */
function isIdentifier(name: string): boolean {
  if (!/_|[a-z]\d{0,2}[A-Z]/.test(name) || /\d{3}|\d\d$|^[A-Z].*[a-z].*\d$|.\$/.test(name)) return false;
  return wordShare(name) > (/\d/.test(name) ? 0.75 : name.length < 14 ? 0 : 0.5);
}

/** A variable, a member, a call, a type or an operator, rather than a literal. */
export function isCode(value: string): boolean {
  if (/^(?:[=>:({[]|[!&*@-]{1,2}[a-z_.]{1,60}$)/i.test(value) && !/\d/.test(value)) return true;
  if (/^[\w.$!]{1,40}[;,][\w.]{0,40}[({[]/.test(value)) return true;
  const [, name = "", rest = ""] = /^[!&*({[]{0,3}([a-z_$][\w$]{0,80})(.{0,3})/i.exec(value) ?? [];
  if (rest === "") return isIdentifier(name);
  if (
    name.length < 7 &&
    /^\w+\.[A-Za-z\d]{16,200}$/.test(value) &&
    looksRandom(value.slice(name.length + 1), 16)
  )
    return false;
  if (!/^(?:[([<]|[?!]?\.[a-z_$#[]|::|->)/i.test(rest)) return false;
  if (/^\w{1,40}(?:\.\w{1,60}){1,6}[([]/.test(value) || isOrdinaryTerm(name)) return true;
  return (
    name.length < 3 || wordShare(name) > 0.75 || (!/\d/.test(name) && /^[^\d]*$|^[a-z]+[.([]/.test(value))
  );
}

/** Whether a word in a sentence can only be a password: it mixes letters with digits or symbols. */
export function looksLikePassword(value: string): boolean {
  if (value.length < 6 || /\s/.test(value)) return false;
  if (isOrdinaryTerm(value) || isLocation(value) || isCode(value)) return false;
  // A flag, `phase-2`, a ticket such as `AUTH-12`, a Markdown link, `length=12`
  if (/^(?:--|[a-z]{2,12}-[a-z]{0,12}\d{1,2}(?:-|$)|[A-Z]{2,8}-\d{1,6}$)|\]\(|^\w{1,40}=\w{0,9}$/.test(value))
    return false;
  const isMixed = /[a-zа-я]/i.test(value) && /\d|[^*_][!@#$%^&*+?]{1,9}[a-z]/i.test(value);
  return isMixed || /^\d{6,20}$/.test(value) || looksRandom(value, 12);
}

/** Whether a value is random and in mixed case, and so neither a hash nor a well-known kind of public id. */
export function looksLikeKey(value: string, minLength: number): boolean {
  const isPublic = /^(?:0x|pk_|Qm\w{44}$|AAAA|MII|sha\d{1,3}-|[a-z]{2,8}_[A-Za-z\d]+$)|[\da-f]{14}/.test(
    value,
  );
  const isMixed = /^[\w+/=-]+$/.test(value) && /[a-z]/.test(value) && /[A-Z]/.test(value);
  return isMixed && !isPublic && looksRandom(value, minLength) && !isLocation(value) && !isCode(value);
}
