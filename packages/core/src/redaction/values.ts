// What a value looks like. These tests only ever judge a value that a name, a prefix or a sentence points to.

const ordinaryWords =
  /^(?:true|false|null|nil|none|undefined|yes|no|on|off|n\/a|todo|tbd|fixme|string|str|text|number|int|integer|bool|boolean|bytes|any|object|void|never|unknown|optional|mandatory|empty|blank|set|unset|same|new|old|current|default|auto|hidden|wrong|invalid|valid|correct|incorrect|weak|strong|short|long|ok|okay|done|error|reset|plain|plaintext|hash|bcrypt|scrypt|prompt|ask|env|file|stdin|vault|keychain|keyring|read|write|inherit|include|omit|bearer|basic|value|input|field|data|user|username|name|email|test|foo|bar|baz|pw|pwd|pass|above|below|here|absent|present|[a-z]{3,16}(?:ed|ing|able|ly))$/i;

const technicalTerms =
  /^(?:(?:sha|md|aes|rsa|hmac|hs|rs|es|ed|x|base|utf|argon|pbkdf|blake|oauth|scram-sha|ipv|tls|u?int|float|varchar|char|rfc|iso|pkcs|fido|win|python)[-#(]?\d|1password|[a-z]{1,12}\d{1,3}n$|v?\d{1,4}(?:\.\d{1,4}){1,3}|[\^~<>=]{1,2}\d{1,4}\.|#\d{1,7}$|\d{4}-\d\d-\d\d|\d{1,4}(?:[-–/]\d{1,4})?\+?(?:-?(?:ms|s|min|h|d|x|k|[kmg]b|%|bits?|bytes?|char[a-z]{0,7}|digits?|words?))?$)/i;

/** A word that settings and sentences use about a secret, such as `required`, `SHA-256` or `12-character`. */
export function isOrdinaryTerm(value: string): boolean {
  return ordinaryWords.test(value) || (technicalTerms.test(value) && !looksRandom(value, 20));
}

/** A path, a URL, an e-mail address or a file name: it says where a secret is, or whose. */
export function isLocation(value: string): boolean {
  if (
    /^(?:[a-z][a-z\d+.-]{0,20}:\/\/|\.{1,2}[/\\]|~[/\\]|[a-z]:\\|arn:|(?:env|file|vault|ref|ssm):)/i.test(
      value,
    )
  )
    return true;
  if (
    /^[\w@./\\-]{0,200}\.(?:[a-z]{1,5}\d{0,2})(?::\d{1,6}){0,2}$/.test(value) &&
    /^[^.]*$|[a-z]{3}/.test(value)
  ) {
    return value.includes("/") || !/\.[a-z]*\d+$/.test(value);
  }
  return (
    /^[\w@./-]{0,200}\/[\w@./-]{0,200}$/.test(value) && wordShare(value) > (value.startsWith("/") ? 0.6 : 0.8)
  );
}

/** The share of a value's letters and digits that stand in pronounceable words. */
function wordShare(value: string): number {
  let inWords = 0;
  let total = 0;
  for (const piece of value.slice(0, 200).match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? []) {
    total += piece.length;
    const pronounceable = /[aeiouy]/i.test(piece) && !/[^aeiouy]{5}/i.test(piece);
    if (piece.length > 2 && pronounceable) inWords += piece.length;
  }
  return total === 0 ? 1 : inWords / total;
}

/** Whether a value is at least this long, and machine-made rather than made of words. */
export function looksRandom(value: string, minLength: number): boolean {
  if (value.length < minLength || /[^!-~]/.test(value)) return false;
  if (isHexOrUuid(value)) return true;
  // Short words between separators, as in `my-ci-key-v2`, are not random.
  return (
    /[A-Za-z\d+/]{8}|[a-z][A-Z]\d|\d[A-Z][a-z]/.test(value) &&
    wordShare(value) < (/\d/.test(value) ? 0.7 : 0.55)
  );
}

/** The shape of commit hashes, checksums and ids, which only a strong label makes a secret. */
export function isHexOrUuid(value: string): boolean {
  return /^(?:0x)?[\da-f]{7,256}$|^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i.test(value);
}

/** A variable, a member, a call, a type or an operator, rather than a literal. */
export function isCode(value: string): boolean {
  if (/^(?:[=>:({[]|[!&*@-]{1,2}[a-z_.]{1,60}$)/i.test(value) && !/\d/.test(value)) return true;
  const [, name = "", rest = ""] = /^[!&*({[]{0,3}([a-z_$][\w$]{0,80})(.{0,3})/i.exec(value) ?? [];
  if (name === "") return false;
  if (/^(?:[([<]|[?!]?\.[a-z_$#[]|::|->)/i.test(rest)) return !/\d/.test(name) || wordShare(name) > 0.75;
  return rest === "" && isIdentifier(name);
}

/** A name of several words, such as `hashedPassword` or `DB_PASS_2`. */
export function isIdentifier(value: string): boolean {
  return (
    /^[a-z_$][\w$]{0,80}$/i.test(value) &&
    /_|[a-z]\d{0,2}[A-Z]/.test(value) &&
    !/\d{3}|\d\d$/.test(value) &&
    wordShare(value) > (/\d/.test(value) ? 0.8 : 0.5) &&
    !/^[A-Z].*\d$/.test(value.replace(/^[A-Z_\d]+$/, ""))
  );
}

/** Whether a word in a sentence can only be a password: it mixes letters with digits or symbols. */
export function looksLikePassword(value: string): boolean {
  if (value.length < 6 || /\s/.test(value) || isOrdinaryTerm(value) || isLocation(value) || isCode(value))
    return false;
  if (/^(?:--|[a-z]{2,12}-[a-z]{0,12}\d{1,3}(?:-|$)|[A-Z]{2,8}-\d{1,6}$)|\]\(|^\w{1,40}=\w{0,9}$/.test(value))
    return false;
  return (
    /^\d{6,20}$/.test(value) ||
    (/[a-z]/i.test(value) && /\d|[^*_][!@#$%^&*+?]+[a-z]/i.test(value)) ||
    looksRandom(value, 12)
  );
}
