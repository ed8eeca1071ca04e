import { nameStrength } from "./names.js";
import {
  isCode,
  isHexOrUuid,
  isLocation,
  isOrdinaryTerm,
  looksLikeKey,
  looksLikePassword,
  looksRandom,
} from "./values.js";

const namesItself = /passw(?:or)?[dt]|passphrase|secret|token|api.?key|contraseña|senha|mot de passe/i;
const sentenceWords =
  /(?:^| )(?:the|an?|is|are|be|was|in|of|to|for|from|and|or|not|no|see|must|at|as|by|with|your)(?: |$)/;

function isLiteralPassword(value: string): boolean {
  if (value.length < 4 || (isOrdinaryTerm(value) && !/^\d+$/.test(value))) return false;
  // Labels and messages are sentences; passphrases are strings of plain words.
  if (value.includes(" "))
    return /^[a-z\d][\w !@#$%-]*[^ ]$/.test(value) && !sentenceWords.test(value) && !namesItself.test(value);
  if (/\d/.test(value)) return !/^[a-z_.]+\(.*\)$/i.test(value);
  const isLabel = namesItself.test(value) && !/^(?:my|super|top)[a-z_-]{0,10}secret/i.test(value);
  return !isLabel && /^[!-~]/.test(value) && !/^[A-Z]+(?:_[A-Z]+)+$/.test(value);
}

/** Whether a literal, such as a quoted string, is a secret when it is given this name. */
export function isSecretLiteral(name: string, value: string): boolean {
  const strength = nameStrength(name);
  if (strength === undefined || isLocation(value) || /^[\s,;)]|^[+.].*[+.]$/.test(value)) return false;
  if (strength === "password") return isLiteralPassword(value);
  if (strength === "weak") return looksLikeKey(value, 24);
  if (isOrdinaryTerm(value) || /^[\da-f]{7,8}$|^\d{1,11}$|\s/.test(value)) return false;
  if (looksRandom(value, 12)) return !(/^0x[\da-f]{40}$/i.test(value) && strength === "token");
  if (/pass$|pwd?$/i.test(name)) return looksLikePassword(value);
  if (strength === "token") return value.length >= 10 && /\d{3}/.test(value) && looksLikePassword(value);
  // Kubernetes and cloud settings give the name of a stored secret, such as `tls-cert-2024`.
  if (/^[a-zA-Z]*[sS]ecret$/.test(name) && /^[a-z]+(?:-[a-z\d]+)+$/.test(value) && !namesItself.test(value))
    return false;
  const isEnvironment = /^[A-Z\d_]+SECRET(?:_KEY)?$/.test(name);
  return value.length >= 8 && (looksLikePassword(value) || (isEnvironment && isLiteralPassword(value)));
}

/** The same for a value without quotes, which may also be code or the start of a sentence. */
export function isSecretWord(name: string, value: string, standsAlone: boolean): boolean {
  if (isCode(value) || !isSecretLiteral(name, value)) return false;
  return standsAlone || looksLikePassword(value) || isHexOrUuid(value) || looksRandom(value, 20);
}

/** The kind to report for a setting of this name. */
export function kindOfSetting(name: string): string {
  if (nameStrength(name) === "password" || /pass$|pwd?$/i.test(name)) return "password";
  if (/token/i.test(name)) return "token";
  return /key/i.test(name) ? "api-key" : "secret";
}
