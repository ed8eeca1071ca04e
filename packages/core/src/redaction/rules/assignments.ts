// A name and its value, in the syntax of config files, connection strings and source code.

import { bareValue, gap, lineEnd, quote, quotedValue, re, space, value } from "../fragments.js";
import { nameStrength } from "../names.js";
import type { Candidate, Rule } from "../rule.js";
import { isSecretInEnvironment, isSecretLiteral, isSecretWord, kindOfSetting } from "../settings.js";
import { settingName as name, settingStarts } from "../starts.js";
import { looksLikePassword } from "../values.js";

const closing = re`(?:${quote})?\]?(?:\*\*)?`;
const type = re`(?:(?::${gap}|${space})&?(?:string|str|SecretStr|Optional\[str\]|const char\*))?`;
const operator = re`(?<operator>${gap}(?::=|=>|\?=|=(?![=~>])|:(?![:?-]))(?:\*\*(?= ))?${gap})`;
/** `b"…"`, `@"…"`, `("…")` and the first two of three quotes. */
const stringPrefix = re`(?:[bru@(](?=${quote})|""(?=")|''(?='))?`;

/** A line of a handoff's list of file hashes, where a file may be called `password`. */
function isFileHash({ value, before }: Candidate): boolean {
  return (
    /^[\da-f]{7,16}$/.test(value) &&
    /(?:files\W{1,4}|: ["']?[\da-f]{7,16}\W{0,3})\n[^\n]*$|\/[\w.-]*["'`]?: ["'`]?$/i.test(before)
  );
}

/** `--set auth.password=`, `--from-literal=password=`, `-Ddb.password=` */
const optionArgument = /\s(?:-D|--?[a-z][\w-]*[ =](?:[\w.-]+=[^\s,]*,)*)[\w.-]+=$/;

/** `NAME=value`, or a field of a connection string, a query, a flag or a properties file. */
function isEnvironment({ groups: { name = "", operator }, before, after }: Candidate): boolean {
  const isKeywordArgument = /^[,)]/.test(after);
  const hasForm =
    /^[A-Z\d_]+$|\.[a-z-]+\./.test(name) || /[;?&-][\w-]+=$/.test(before) || optionArgument.test(before);
  return operator === "=" && hasForm && !isKeywordArgument;
}

/** Whether the setting has a line to itself, as in YAML or an ini file. A capital suggests a sentence. */
function ownsLine({ groups: { name = "" }, before, after }: Candidate): boolean {
  const startsLine = /(?:^|\n)[ \t-]*[\w.-]+ *[:=] *$/.test(before);
  return startsLine && /^[ \t]*(?:$|\r?\n| #)/.test(after) && !/^[A-Z][a-z]|^(?:self|this)\./.test(name);
}

function isSecretAssignment(candidate: Candidate): boolean {
  const { value, quoted, groups, before, after } = candidate;
  const { name = "", operator = "" } = groups;
  if (nameStrength(name) === undefined || isFileHash(candidate)) return false;
  // Test runners print `PASS: name`, shells print `PWD=`, and `a ? password : other` chooses.
  if (/^(?:PASS|(?:OLD)?PWD)$/.test(name) && operator !== "=") return false;
  if (/^ +:/.test(operator) && /\? *\S+ +: *\S?$/.test(before)) return false;
  if (quoted) return isSecretLiteral(name, value);
  if (after.startsWith("(")) return false;
  if (isEnvironment(candidate)) return isSecretInEnvironment(name, value) || isSecretWord(name, value, true);
  return isSecretWord(name, value, ownsLine(candidate));
}

/** Whether a value below its name is a block's content or a line of its own, and not the start of a sentence. */
function isOnlyValue({ before, after }: Candidate): boolean {
  return /[|>][+-]?\s+$/.test(before) || /^["']?[ \t]*(?:$|[\r\n"`])/.test(after);
}

function setting(hint: RegExp, pattern: string, accept = isSecretAssignment): Rule {
  const starts = pattern.startsWith(name) ? settingStarts : undefined;
  return { kind: ({ groups }) => kindOfSetting(groups.name ?? ""), hint, starts, pattern, accept };
}

const isNamedLiteral = ({ value, groups }: Candidate): boolean => isSecretLiteral(groups.name ?? "", value);

const setter = re`(?:ENV|ARG|setx?|setenv|#define|secrets? put)${space}(?:-\w{1,4} )?`;

export const assignmentRules: Rule[] = [
  // name=value, name: value, "name": "value", name: string = "value"
  setting(/[:=]/, re`${name}${closing}${type}${operator}${stringPrefix}${value}`),
  // A YAML block, or a value on the next line
  setting(
    /:[ |>+\r-]{0,9}\n/,
    re`${name}:${gap}(?:[|>][+-]?)?${lineEnd}${space}(?![\w-]{1,80}:|- )${value}`,
    (candidate) => isOnlyValue(candidate) && isSecretAssignment(candidate),
  ),
  // define("NAME", "value"), headers.set("Name", "value"), env.NAME || "value", name == "value"
  setting(
    /["'`]\)?\]? {0,2}(?:,|\|\||\?\?|or )|(?:\|\||\?\?|[=!]=) {0,2}\\{0,7}["'`]/,
    re`${name}(?:(?<=\(${quote}[\w.-]{1,80})${quote},|(?:${quote}[)\]])?${gap}(?:\|\||\?\?|or|[=!]==?))${gap}${quotedValue}`,
    (candidate) => looksLikePassword(candidate.value) && isNamedLiteral(candidate),
  ),
  // setPassword("value")
  setting(
    /\(\\{0,7}["']/,
    re`${name}\(${quotedValue}\)`,
    (candidate) =>
      looksLikePassword(candidate.value) &&
      isNamedLiteral(candidate) &&
      !/^(?:get|has|read|load|is)/.test(candidate.groups.name ?? ""),
  ),
  // ${NAME:-value}
  setting(/:-/, re`${name}:-(?<secret>[^\s}"']{4,500})\}`, isNamedLiteral),
  // <name>value</name>, <property name="name">value</property>
  setting(
    /<\//,
    re`${name}(?:${quote})?>(?:<!\[CDATA\[)?(?<secret>[^<>\s]{4,8192}?)(?:\]\]>)?</`,
    isNamedLiteral,
  ),
  // name: NAME, then value: …; key="name" value="…"; <key>name</key><string>…
  setting(
    /value|<string>/i,
    re`${name}(?:${quote})?(?:</\w{1,9}>)?,?\s{0,80}(?:(?:${quote})?(?:Parameter)?value(?:${quote})?${gap}[:=]${gap}|<(?:value|string)>)${value}`,
    (candidate) =>
      /(?:name|key)\W{1,12}[\w.-]+\W[\s\S]{0,110}$/i.test(candidate.before) && isNamedLiteral(candidate),
  ),
  // Terraform: variable "name" { default = "value" }
  setting(
    /variable /i,
    re`variable ${quote}(?<name>\w{1,80})${quote} \{[^{}]{0,300}?default${gap}=${gap}${quotedValue}`,
    isNamedLiteral,
  ),
  // ENV NAME value, aws configure set name value, gh secret set NAME --body value
  setting(
    /ENV |ARG |set|put |#define/i,
    re`(?<!\w)${setter}(?<name>[\w./:-]{1,80})${space}(?:(?:--body|-b|--value)[ =])?${value}`,
    ({ value, groups }) => isSecretWord(groups.name ?? "", value, false),
  ),
  {
    // .netrc and redis.conf
    kind: "password",
    hint: /machine |default\s|requirepass|masterauth/,
    pattern: re`(?:\b(?:machine[ \t]\S{1,200}|default)\s{1,40}login[ \t]\S{1,200}\s{1,40}password|\b(?<directive>requirepass|masterauth))${space}${value}`,
    accept: ({ value, groups }) =>
      groups.directive ? looksLikePassword(value) : isSecretLiteral("password", value),
  },
  {
    // .pgpass
    kind: "password",
    hint: /:[56]43\d:/,
    pattern: re`[\w*]:[56]43\d:[\w*-]{1,63}:[\w*-]{1,63}:${bareValue}`,
  },
  {
    // SQL
    kind: "password",
    hint: /password ["'\\]|identified\s/i,
    pattern: re`(?:\b(?:with|encrypted|login|superuser|createdb|role \S{1,60}|user \S{1,60}) password|identified(?: with \w{1,40})? by)${space}${value}`,
    accept: ({ value, quoted, before }) =>
      /\b(?:create|alter|grant)\s[^;]*\b(?:user|role|on)\b/i.test(before) &&
      (quoted ? isSecretLiteral("password", value) : looksLikePassword(value)),
  },
];
