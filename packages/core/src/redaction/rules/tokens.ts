// Tokens that identify themselves, by a prefix or by their structure.

import { anyOf, re } from "../fragments.js";
import type { Candidate, Rule } from "../rule.js";
import { tokenStarts } from "../starts.js";
import { looksRandom } from "../values.js";
import { prefixes } from "./prefixes.js";

const wordStart = re`(?:(?<![A-Za-z\d])|(?<=%[\dA-F]{2}))`;
const wordEnd = re`(?![A-Za-z\d])`;

/** Prefixes that also begin ordinary names, such as `npm_config_cache` and `sk-spinner`. */
const ambiguous =
  /^(?:sk[-_]|re_|fw_|hf_|npm_|napi_|rnd_|pul-|secret_|ddp_|rpa_|e2b_|jina_|waka_|rubygems_|xai-|llx-|pplx-|SG\.|hv.\.|1\/\/0)$/;

function kindOfPrefix({ groups }: Candidate): string {
  const entry = Object.entries(prefixes).find(([, list]) => list.split(/\s+/).includes(groups.prefix ?? ""));
  return entry?.[0] ?? "api-key";
}

function hasTokenBody({ value, groups: { prefix = "" }, before }: Candidate): boolean {
  const body = value.slice(prefix.length);
  // Inside base64 data, a prefix turns up by chance.
  if (/[A-Za-z\d+/]{40}[+/]$/.test(before) && !/[_.-]/.test(prefix)) return false;
  if (!ambiguous.test(prefix))
    return looksRandom(body, 16) || /[A-Za-z\d]{16}|[a-z][A-Z]|[A-Z][a-z]?\d|\d[A-Z]/.test(body);
  return (
    body.length >= 20 &&
    (looksRandom(body, 20) ? /[A-Za-z\d]{14}|[A-Z]/.test(body) : /^[A-Za-z\d]{32,}$/.test(body))
  );
}

function shape(kind: string, hint: RegExp | undefined, pattern: string): Rule {
  return {
    kind,
    hint,
    starts: tokenStarts,
    pattern: `${wordStart}(?<secret>${pattern})${wordEnd}`,
    matchCase: true,
  };
}

const anyPrefix = anyOf(Object.values(prefixes).join(" ").replaceAll(".", "\\."));

/** The tokens in text with no space between its values, as in a database's rows. Each is taken from its prefix on. */
export function findJoinedTokens(text: string): string[] {
  const joined = new RegExp(
    re`(?<=[A-Za-z\d])(?:(${anyPrefix})([\w-]{20,200})|(?:AKIA|ASIA)[A-Z\d]{16})`,
    "g",
  );
  return [...text.matchAll(joined)].flatMap(([token, prefix, body = token.slice(4)]) => {
    // Within a word, a prefix of letters alone turns up by chance.
    const isTelling = !prefix || (/[_-]|^AIza/.test(prefix) && !ambiguous.test(prefix));
    return isTelling && /\d/.test(body) && looksRandom(body.slice(0, 32), 16) ? token : [];
  });
}

const base64Body = re`(?<=fm2_|fm1._|sntrys_|glc_|ABSK|xoxd-|ops_eyJ)[\w+/%=-]{16,8192}`;
const dopplerConfig = re`(?:(?<=dp\...\.)[a-z_-]{2,30}\.)?`;
const dottedBody = re`[\w-]{16,8192}(?:\.(?:\d\d\.[a-z\d]{9}|[\w-]{16,8192})){0,3}`;
/** Base64's padding, or Atlassian's checksum. */
const padding = re`(?:=[\da-fA-F]{8}|={1,2}(?![\w"'$]))?`;

export const tokenRules: Rule[] = [
  {
    kind: kindOfPrefix,
    starts: tokenStarts,
    pattern: `${wordStart}(?<secret>(?<prefix>${anyPrefix})(?:${base64Body}|${dopplerConfig}${dottedBody}${padding}))`,
    matchCase: true,
    accept: hasTokenBody,
  },
  shape(
    "jwt",
    /eyJ/,
    re`(?<![\w-]{2}-)eyJ[\w-]{8,2048}\.(?:eyJ[\w-]{4,8192}(?:\.[\w-]{1,2048})?|[\w-]{0,8192}(?:\.[\w-]{8,8192}){1,3})`,
  ),
  shape("aws-key", /A[KS]IA|ABIA|ACCA/, re`(?:AKIA|ASIA|ABIA|ACCA)[A-Z\d]{16}`),
  {
    kind: "telegram-token",
    hint: /\d:AA/,
    pattern: re`(?<!\d)(?<secret>\d{8,12}:AA[\w-]{30,40})`,
    matchCase: true,
  },
  {
    ...shape("discord-token", /\.[\w-]{6}\.[\w-]{27}/, re`[MNO][A-Za-z\d]{22,27}\.[\w-]{6}\.[\w-]{27,40}`),
    accept: ({ value }) => looksRandom(value, 50),
  },
  shape("azure-secret", /\dQ~/, re`[\w~.-]{3}\dQ~[\w~.-]{31,34}`),
  shape("azure-secret", /JQQJ99/, re`[A-Za-z\d]{52}JQQJ99[A-Za-z\d]{18,30}`),
  shape("cloud-token", /\.atlasv1\./, re`[A-Za-z\d]{14}\.atlasv1\.[\w=-]{60,90}`),
  shape("cloud-token", /dapi|npg_/, re`dapi[\da-f]{32}(?:-\d)?|npg_(?=[a-z]{0,11}[A-Z\d])[A-Za-z\d]{12,16}`),
  // Airtable, Mailchimp, Mailgun, New Relic, Braintree, Mailgun, Firecrawl and Twilio, Zhipu
  shape(
    "api-key",
    undefined,
    anyOf(re`
      pat[A-Za-z\d]{14}\.[\da-f]{64}
      [\da-f]{32}-us\d{1,2}
      [\da-f]{32}-[\da-f]{8}-[\da-f]{8}
      [\da-z]{4,6}[\da-f]{30}NRAL
      access_token\$(?:production|sandbox)\$[a-z\d]{16}\$[\da-f]{32}
      (?<![_/-])(?:key-|fc-|SK)[\da-f]{32}
      [\da-f]{32}\.[A-Za-z\d]{16}
    `),
  ),
  shape("cloud-token", /kubeadm/, re`(?<=--token[ =])[a-z\d]{6}\.[a-z\d]{16}`),
  // A NATS seed
  shape("private-key", /S[UAO]A[A-Z2-7]{55}/, "S[UAO]A[A-Z2-7]{55}"),
  // Meta
  shape("api-key", /EAA/, re`(?<![+/_-])EAA[A-Za-z\d]{80,400}(?![+/=_-])`),
  {
    // The convention that many smaller providers follow. Stripe's `pk_` keys are public.
    ...shape(
      "api-key",
      /_(?:live|test|prod|sk|pat|api|key|token|secret)_/,
      re`(?<!_)(?!pk_)[a-z]{2,16}_(?:live|test|prod|sk|pat|api|key|token|secret)_[A-Za-z\d]{24,200}`,
    ),
    accept: ({ value }) =>
      /[A-Z]|_(?:live|sk|pat)_/.test(value) && looksRandom(value.slice(value.lastIndexOf("_") + 1), 24),
  },
];
