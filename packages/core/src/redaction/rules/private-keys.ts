// A key's BEGIN and END lines stay, so that a reader can tell what was there.

import { anyOf, re } from "../fragments.js";
import type { Rule } from "../rule.js";

const fence = (edge: string): string => re`-{4,5} ?${edge} [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}`;
const base64 = re`(?:[A-Za-z\d+/=]|\\/)`;

/** What a viewer or a log puts before each line: a number or a time, `file:line:`, `service |`. */
const gutter = re`(?:(?:\d[\d:.TZ +-]{0,40}[ \t→:|]|[\w./-]{1,80}[:-]\d{1,6}[:-]|[\w.-]{1,40} {1,20}\| )[ \t]{0,40})?`;
/** Indentation, string syntax, a comment or diff mark, after at most one blank line. */
const lineStart = re`(?:[ \t\r*#>]{0,40}\n)?[ \t"'>#*+|-]{0,60}${gutter}`;
const lineBreak = re`[ \t\r"',+\\]{0,12}\n(?:[ \t"',+]{0,12}\r?\n)?${lineStart}`;
const between = `(?:${lineBreak}| {1,2})`;

const headers = re`(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\n]{1,200}\n${lineStart}){0,4}`;
const fullLines = `${base64}{16,8192}(?:${between}${base64}{40,8192}){0,400}`;
const lastLines = re`(?:(?:${between}${base64}{1,39}){1,2}(?=${between}?-{4,5} ?END)|${lineBreak}(?=[A-Za-z]{0,38}[\d+/=])${base64}{4,39}(?=[\s"\\.…[]|$)(?! \w|\.\w))?`;

/** How the base64 of a key begins, in PKCS#1, PKCS#8, SEC1 and OpenSSH form. */
const keyStart = anyOf(re`
  MII[A-Za-z\d+/]{3}IBAAK MII[A-Za-z\d+/]{3}IBADANBgkqhkiG9w0BAQEFAAS MIG[HE]AgEAMB MHcCAQEEI MC4CAQAwBQYDK2V b3BlbnNzaC1rZXktdjE
`);

function privateKey(hint: RegExp, pattern: string): Rule {
  return { kind: "private-key", hint, pattern, matchCase: true };
}

export const privateKeyRules: Rule[] = [
  privateKey(/PRIVATE KEY/, `${fence("BEGIN")}${between}?${headers}(?<secret>${fullLines}${lastLines})`),
  // The start was cut off, as by `tail`.
  privateKey(
    /END [A-Z\d ]{0,30}PRIVATE KEY/,
    re`${fence("END")}(?<=(?<secret>(?<![A-Za-z\d+/=])(?:[A-Za-z\d+/]{16,80}${between}){1,400}[A-Za-z\d+/=]{1,80})${between}${fence("END")})`,
  ),
  // Neither line is there.
  privateKey(
    /MI[IG]|MHcC|MC4C|b3Bl/,
    re`(?<![A-Za-z\d+/])(?<secret>(?=${keyStart})${fullLines}${lastLines})`,
  ),
  // PuTTY
  privateKey(
    /Private-Lines/,
    re`Private-Lines: \d{1,3}${lineBreak}(?<secret>${fullLines}(?:${lineBreak}${base64}{1,39}(?=${lineBreak}Private-MAC))?)`,
  ),
  // The private members of a JSON Web Key
  privateKey(/kty/, re`"(?:d|p|q|dp|dq|qi|k)\\{0,7}": ?\\{0,7}"(?<secret>[\w-]{22,2048})`),
  {
    // A whole key file in base64, as Kubernetes and CI settings hold it.
    ...privateKey(/LS0tLS1CRUdJTi/, re`(?<secret>LS0tLS1CRUdJTi[A-Za-z\d+/=]{60,16384})`),
    accept: ({ value }) => Buffer.from(value.slice(0, 60), "base64").includes("PRIVATE KEY"),
  },
];
