// Whether a value is a secret, given the name that it is set to.

import { nameStrength } from "./names.js";
import {
  isCode,
  isLocation,
  isOrdinaryTerm,
  looksLikeKey,
  looksLikePassword,
  looksRandom,
} from "./values.js";

const namesItself = /passw(?:or)?[dt]|passphrase|secret|token|api.?key|contraseña|senha|mot de passe/i;
const sentenceWords =
  /(?:^| )(?:the|an?|is|are|be|was|in|of|to|for|from|and|or|not|no|see|must|at|as|by|with|your)(?: |$)/;
const constantName = /^[A-Z]+(?:_[A-Z]+)+$/;
const shortPasswordName = /pass$|pwd?$/i;

function isLiteralPassword(value: string): boolean {
  if (value.length < 4 || (isOrdinaryTerm(value) && !/^\d+$/.test(value))) return false;
  if (value.includes(" ")) {
    // Labels and messages are sentences; passphrases are strings of plain words.
    return /^[a-z\d][\w !@#$%-]*[^ ]$/.test(value) && !sentenceWords.test(value) && !namesItself.test(value);
  }
  if (/\d/.test(value)) return !/^[a-z_.]+\(.*\)$/i.test(value);
  const isLabel = namesItself.test(value) && !/^(?:my|super|top)[_-]?secret/i.test(value);
  return !isLabel && /^[!-~]/.test(value) && !constantName.test(value);
}

/** Kubernetes and cloud settings give the name of a stored secret, such as `tls-cert-2024`. */
function namesStoredSecret(name: string, value: string): boolean {
  const isReference = /^[a-zA-Z]*[sS]ecret$|\.(?:existing|tls|imagePull)Secret$/.test(name);
  return isReference && /^[a-z]+(?:-[a-z\d]+)+$/.test(value) && !namesItself.test(value);
}

function isLiteralSecret(name: string, value: string): boolean {
  if (value.length < 8 || namesStoredSecret(name, value)) return false;
  return looksLikePassword(value) || (/^[A-Z\d_]+SECRET(?:_KEY)?$/.test(name) && isLiteralPassword(value));
}

/** For a literal, such as a quoted string. */
export function isSecretLiteral(name: string, value: string): boolean {
  const strength = nameStrength(name);
  // In `"password=" + input + "…"`, what stands between two quotes is code.
  const isBetweenStrings = /^[\s,;)]|^[+.].*[+.]$/.test(value);
  if (strength === undefined || isBetweenStrings || isLocation(value)) return false;
  if (strength === "password") return isLiteralPassword(value);
  if (strength === "weak") return looksLikeKey(value, 24);
  if (isOrdinaryTerm(value) || /^[\da-f]{7,8}$|^\d{1,11}$|\s/.test(value)) return false;
  // Minified code, such as `token=25):next`
  if (strength === "token" && !shortPasswordName.test(name) && /[;,()]/.test(value)) return false;
  if (looksRandom(value, 12)) return !(strength === "token" && /^0x[\da-f]{40}$/i.test(value));
  if (shortPasswordName.test(name)) return looksLikePassword(value);
  if (strength === "secret") return isLiteralSecret(name, value);
  return value.length >= 10 && /\d{3}/.test(value) && looksLikePassword(value);
}

/** For a value without quotes, which may also be code, or the start of a sentence unless it stands alone. */
export function isSecretWord(name: string, value: string, standsAlone: boolean): boolean {
  if (isCode(value) || !isSecretLiteral(name, value)) return false;
  return standsAlone || looksLikePassword(value) || looksRandom(value, 20);
}

/** For a value in an environment or a connection string, where a bare word is never a variable. */
export function isSecretInEnvironment(name: string, value: string): boolean {
  const strength = nameStrength(name);
  if (!/^[\w!-]{6,200}$/.test(value) || constantName.test(value) || isOrdinaryTerm(value)) return false;
  if (strength === "password") return !/^(?:(?:my|db|the|user|new)[_-]?)?(?:password|secret)$/i.test(value);
  if (name.includes(".") && namesStoredSecret(name, value)) return false;
  return strength === "secret" && (/\d/.test(value) || (value.length >= 12 && !namesItself.test(value)));
}

/** The kind to report for a setting of this name. */
export function kindOfSetting(name: string): string {
  if (nameStrength(name) === "password" || shortPasswordName.test(name)) return "password";
  if (/token/i.test(name)) return "token";
  return /key/i.test(name) ? "api-key" : "secret";
}
