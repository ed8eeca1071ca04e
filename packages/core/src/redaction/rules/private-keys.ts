// A key's BEGIN and END lines stay, so that a reader can tell what was there.

import { re } from "../fragments.js";
import type { Rule } from "../rule.js";

const fence = (edge: string): string => re`-{4,5} ?${edge} [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}`;
const base64 = re`(?:[A-Za-z\d+/=]|\\/)`;
// Between two lines of a key: indentation, string syntax, a comment or diff mark, a line number.
const lineBreak = re`[\s"',+\\]{0,12}\n[\s"'>#*+|-]{0,60}(?:\d{1,6}(?:[→:|]|[ \t])[ \t]{0,40})?`;
const between = re`(?:${lineBreak}|[ ]{1,2})`;
const headers = re`(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\n]{1,200}${lineBreak}){0,4}`;
const fullLines = re`${base64}{16,8192}(?:${between}${base64}{40,8192}){0,400}`;
const lastLines = re`(?:(?:${between}${base64}{1,39}){1,2}(?=${between}?-{4,5} ?END)|${lineBreak}${base64}{1,39}=|${lineBreak}(?=[A-Za-z]{0,38}[\d+/])${base64}{8,39}(?![\w.-]))?`;

export const privateKeyRules: Rule[] = [
  {
    kind: "private-key",
    hint: /PRIVATE KEY/,
    pattern: re`${fence("BEGIN")}${between}?${headers}(?<secret>${fullLines}${lastLines})`,
    matchCase: true,
  },
  {
    // The start was cut off, as by `tail`.
    kind: "private-key",
    hint: /END [A-Z\d ]{0,30}PRIVATE KEY/,
    pattern: re`${fence("END")}(?<=(?<secret>(?<![A-Za-z\d+/=])(?:[A-Za-z\d+/]{16,80}${lineBreak}){1,400}[A-Za-z\d+/=]{1,80})${lineBreak}${fence("END")})`,
    matchCase: true,
  },
  {
    kind: "private-key",
    hint: /Private-Lines/,
    pattern: re`Private-Lines: \d{1,3}${lineBreak}(?<secret>${fullLines}(?:${lineBreak}${base64}{1,39}(?=${lineBreak}Private-MAC))?)`,
    matchCase: true,
  },
  {
    // A whole key file in base64, as Kubernetes and CI settings hold it.
    kind: "private-key",
    hint: /LS0tLS1CRUdJTi/,
    pattern: re`(?<secret>LS0tLS1CRUdJTi[A-Za-z\d+/=]{60,16384})`,
    matchCase: true,
    accept: ({ value }) => Buffer.from(value.slice(0, 60), "base64").includes("PRIVATE KEY"),
  },
];
