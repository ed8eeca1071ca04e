// A password that its place gives away: after a user's name, or typed into a password field.

import { gap, quote, quotedValue, re, value } from "../fragments.js";
import type { Rule } from "../rule.js";
import { looksLikePassword } from "../values.js";

const callee = re`(?:auth(?:enticate)?|log_?in|sign_?in\w{0,20}|credentials?|(?:get|mysqli?_)connect(?:ion)?|\bPDO|\bmysqli)`;
const argument = re`(?:${quote}[^\s"'\\]{1,200}${quote}|[\w.$]{1,60}),${gap}`;
const field = re`pass(?:word|wd)[^\n()]{0,30}`;

function password(hint: RegExp, pattern: string): Rule {
  return { kind: "password", hint, pattern, accept: ({ value }) => looksLikePassword(value) };
}

export const loginRules: Rule[] = [
  // auth=("user", "password"), getConnection(url, "user", "password")
  password(
    /(?:auth|authenticate|log_?in|sign_?in\w{0,20}|credentials?|connect|connection|PDO|mysqli)=?\(/i,
    re`${callee}=?\((?:${argument})?${quote}[^\s"']{1,100}${quote},${gap}${quotedValue}`,
  ),
  // A browser test: fill("#password", "…"), get("[type=password]").type("…")
  password(
    /(?:fill|type|send_?keys)\(/i,
    re`(?:(?:fill|type)\([^\n()]{0,40}${field},${gap}|${field}\){1,2}\.(?:fill|type|send_?keys)\()${quotedValue}`,
  ),
  // "log in with ops@example.com and …"
  password(
    /(?:log|sign) ?in (?:as|with|using) /i,
    re`\b(?:log|sign) ?in (?:as|with|using) [\x60"']?[\w.@+-]{2,80}[\x60"']? and ${value}`,
  ),
  // Oracle's user/password@database
  password(
    /sqlplus|sqlldr|[ie][mx]pdp|rman /,
    re`\b(?:sqlplus|sqlldr|[ie][mx]pdp|rman target)(?: -\w{1,9}){0,3} (?:userid=)?\w{1,30}/(?<secret>[^\s@]{4,100})`,
  ),
  password(/net use /i, re`\bnet use [^\n]{0,200}?/user:\S{1,100} ${value}`),
  {
    // A line of htpasswd or shadow. The hash can be cracked at leisure.
    kind: "password",
    hint: /:\$\w{1,8}\$/,
    pattern: re`\w:(?<secret>\$(?:2[abxy]|apr1|[156y]|argon2id?)\$[\w$./+=,]{20,200})`,
  },
];
