import { anyOf, gap, quote, re, space } from "../fragments.js";
import type { Candidate, Rule } from "../rule.js";
import { isCode, isLocation, looksLikePassword, looksRandom } from "../values.js";

const credential = re`(?<bare>[\w+/=.~:|%$!-]{6,8192})`;
const scheme = anyOf(
  "Bearer Basic Token Bot Api-?Key Key OAuth Negotiate NTLM SSWS Splunk GenieKey DeepL-Auth-Key Client-ID",
);

function isEncodedLogin(value: string): boolean {
  return (
    /^[A-Za-z\d+/]{8,}={0,2}$/.test(value) &&
    /^[ -~]+:[ -~]*$/.test(Buffer.from(value, "base64").toString("latin1"))
  );
}

function isCredential({ value, groups }: Candidate): boolean {
  if (isEncodedLogin(value)) return true;
  if (groups.header) return looksLikePassword(value) || (looksRandom(value, 16) && !isCode(value));
  return (
    /^bearer$/i.test(groups.scheme ?? "") && looksRandom(value, 16) && !isLocation(value) && !isCode(value)
  );
}

function isSessionCookie({ value, groups: { name = "" } }: Candidate): boolean {
  if (/^(?:path|domain|expires|max-age|samesite|_ga\w*|_gid)$/i.test(name) || isLocation(value)) return false;
  return (
    looksRandom(value, 16) ||
    (/sess|sid|auth|token|jwt|csrf|xsrf|remember/i.test(name) && looksLikePassword(value))
  );
}

export const headerRules: Rule[] = [
  {
    kind: "auth-header",
    hint: /bearer|basic|authorization/i,
    pattern: re`(?<header>authorization(?:${quote})?\]?${gap}[:=,]>?${gap}\[?(?:${quote})?)?\b(?<scheme>${scheme})${space}${credential}`,
    accept: isCredential,
  },
  {
    kind: "cookie",
    hint: /cookie|curl/i,
    within: /(?:cookies?\\{0,7}["']?[ \t]{0,9}[:=]|--cookie[ =]| -b )[^\n]{1,16384}/gi,
    pattern: re`(?:^[^\n]{0,30}?[\s"':=]|;[ ]?)(?<name>[\w.-]{1,80})=(?:\\{0,7}")?(?<bare>[^\s;,"'\x60\\<]{6,8192})`,
    accept: isSessionCookie,
  },
];
