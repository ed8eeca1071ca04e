// Only the secret part of a URL goes: its host and path still tell the next reader where to look.

import { anyOf, re, wide } from "../fragments.js";
import type { Candidate, Rule } from "../rule.js";
import { isHexOrUuid, looksRandom } from "../values.js";

const slashes = re`:\\{0,4}/\\{0,4}/`;
const urlCharacter = re`[^\s"'\x60<>${wide}]`;
const segment = re`[\w@.%-]{1,120}/`;
const standIn =
  /^(?:(?:my|db|the|some|user)?[_-]?(?:pass(?:word|wd)?|pwd?|secret|token)|[A-Z]+(?:_[A-Z]+)+|foo|bar|baz|x-oauth-basic|.{1,2})$/;

const strongParameter = anyOf(re`
  (?:x-amz-|x-goog-|oauth_|x-oss-)?signature sig hmac jwt tokenid ticket otp passcode __token__ hdnts rlkey
  (?:[\w.-]{0,30}[_-]|access|auth|id|refresh)?(?<!(?:page|next|continuation|sync)[_-]?)token
  jsessionid phpsessid sessionid sessid sid auth
`);
const weakParameter = anyOf("key code session session_id state_token appid ak hash s k t");

const webhookPath = anyOf(re`
  hooks\.slack\.com/(?:services|workflows|triggers)/(?:${segment}){2,3}
  discord(?:app)?\.com/api/(?:v\d{1,2}/)?webhooks/\d{1,30}/
  hooks\.zapier\.com/hooks/catch/\d{1,20}/
  /IncomingWebhook/
  maker\.ifttt\.com/trigger/(?:${segment}){1,2}with/key/
  hook\.(?:\w{1,8}\.)?(?:make|integromat)\.com/
  hc-ping\.com/
  api\.vercel\.com/v1/integrations/deploy/${segment}
`);
const keyedPath = anyOf(
  re`infura\.io/(?:ws/)?v3/ alchemy(?:api)?\.(?:com|io)/v2/ quiknode\.pro/ /(?:bot/v2/|build_)hooks?/`,
);
const oneTimePath = anyOf(re`
  (?:reset|forgot|set)[_-]?password password[_/-]?reset reset magic(?:[_-]?link)? invit(?:e|es|ation|ations) accept[_-]invite
  (?:verify|confirm)(?:[_-]?email)? activate unsubscribe login signin auth token secret (?:web)?hooks?
  sessions? sess sid (?:session|access|auth)[_-]?(?:token|id|key)
`);

function isRandomParameter({ value, groups }: Candidate): boolean {
  if (groups.strong)
    return (
      looksRandom(value, 12) || (value.length >= 8 && /[a-z]\d|\d[a-z]/i.test(value) && !/[_-]/.test(value))
    );
  const name = groups.weak ?? "";
  return /^(?:key|code|appid|ak|session)$/i.test(name)
    ? looksRandom(value, 16)
    : looksRandom(value, 32) && !isHexOrUuid(value);
}

export const urlRules: Rule[] = [
  {
    kind: "url-password",
    hint: /@/,
    // People leave `@`, `#` and `/` unescaped in passwords, so the last `@` before a host ends it.
    pattern: re`${slashes}(?<user>[^\s:/?#"'<>]{0,120}):(?!\d{1,5}[/?#,)])(?<secret>[^\s/"'\x60<>]{1,500}|${urlCharacter}{1,100}?)@(?=[\w[$<{/%-])`,
    accept: ({ value }) =>
      !standIn.test(value) && !/^(?:PASS(?:WORD)?|TOKEN|SECRET)$/.test(value) && !value.includes("://"),
  },
  {
    kind: "url-password",
    hint: /@/,
    pattern: re`${slashes}(?<secret>[\w-]{20,500})(?::(?:x-oauth-basic)?)?@\w`,
    accept: ({ value }) => looksRandom(value, 20),
  },
  {
    // Go's MySQL driver and Oracle's JDBC driver have no `//` before the user.
    kind: "url-password",
    hint: /@tcp\(|jdbc:oracle/i,
    pattern: re`(?:\w:(?=[^\s:]{1,100}@tcp\()|jdbc:oracle:\w{1,8}:\w{1,60}/)(?<secret>[^\s:"']{1,100})@`,
    accept: ({ value }) => !standIn.test(value),
  },
  {
    kind: "webhook-url",
    hint: /hook|hc-ping|ifttt|integrations\/deploy/i,
    pattern: re`${webhookPath}(?<secret>[\w-]{6,200}(?:/[\w-]{20,200}){0,2})`,
    accept: ({ value }) => /\d/.test(value) || value.length >= 20 || /^[a-z]{6,7}$/.test(value),
  },
  {
    kind: "signed-url",
    hint: /:\\{0,4}\/\\{0,4}\//,
    within: /:\\{0,4}\/\\{0,4}\/[^\s"'`<>]{16,8192}/g,
    pattern: re`(?:${keyedPath}|(?<cue>/${oneTimePath}/)(?:\w{1,8}/)?)(?<secret>[\w=%-]{16,2048})(?![\w=%-]|\.\w)`,
    // Under `/sessions/`, a UUID or a hash is the name of a record.
    accept: ({ value, groups, before }) =>
      looksRandom(value, 16) &&
      !/\/(?:blob|tree|commits?)\//.test(before) &&
      !(isHexOrUuid(value) && /token|secret|auth|hooks\/|sessions\//i.test(groups.cue ?? "")),
  },
  {
    kind: "signed-url",
    hint: /[?&;#][\w.-]{1,40}=/,
    pattern: re`[?&;#](?:(?<strong>${strongParameter})|(?<weak>${weakParameter}))=(?<bare>[\w%+/=.~:*!$-]{8,8192})`,
    accept: isRandomParameter,
  },
  {
    // ASP.NET puts the session into the path.
    kind: "signed-url",
    hint: /\/\([SF]\(/,
    pattern: re`/\([SF]\((?<secret>[\w-]{20,1000})\)`,
    matchCase: true,
  },
  {
    // A secret parameter in a URL that is itself a parameter.
    kind: "signed-url",
    hint: /%3D/i,
    pattern: re`%(?:3F|26)(?<strong>${strongParameter}|api_?key|password)%3D(?<secret>(?:[\w.~-]|%(?!26)){8,8192})`,
    accept: isRandomParameter,
  },
];
