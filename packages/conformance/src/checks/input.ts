import type { Finding, Format } from "@baton-handoff/core";
import { messageOf, readFileText, systemCode } from "@baton-handoff/core/internal/system";
import type { InvalidCase } from "../fixtures/load.js";
import { fillSecrets, holdsToken } from "../fixtures/secrets.js";
import {
  type Check,
  demand,
  Failure,
  type FormatUnderTest,
  isRefusal,
  read,
  stableCode,
  write,
} from "./check.js";
import { quote } from "./loss.js";
import { everyRole } from "./text.js";

const strangers = [
  "",
  "\n",
  "A shopping list",
  "# Notes\n\nBuy milk.\n",
  "{}",
  "[1]",
  "null",
  "---\na: 1\n---\n",
];

/** The document cut short, with a hole, and with something put in, at places all through it. */
export function damage(text: string, insertion: string): string[] {
  const places = Array.from({ length: 16 }, (_, index) => Math.floor((text.length * index) / 16));
  return places.flatMap((at) => [
    text.slice(0, at),
    text.slice(0, at) + text.slice(at + 40),
    `${text.slice(0, at)} ${insertion} ${text.slice(at)}`,
  ]);
}

function refusalOf(format: Format, text: string): Finding | undefined {
  try {
    read(format, text);
    return undefined;
  } catch (error) {
    if (error instanceof Failure) throw error;
    const [code = "", message] = [systemCode(error), messageOf(error)];
    demand(isRefusal(error), `parse must throw a BatonError, and threw: ${message}`);
    return { code, message };
  }
}

function errorsOf(format: Format, text: string): Finding[] {
  const { errors, warnings } = format.validate(text) ?? {};
  const isFinding = (finding: Finding): boolean =>
    stableCode.test(finding?.code ?? "") && typeof finding.message === "string";
  demand(
    [errors, warnings].every((list) => Array.isArray(list) && list.every(isFinding)),
    "validate must return errors and warnings, each with a kebab-case code and a message.",
  );
  return errors;
}

function checkSurvives(format: Format, text: string): void {
  demand(typeof format.detect(text) === "boolean", "detect must return true or false.");
  const errors = errorsOf(format, text);
  demand(!refusalOf(format, text) || errors.length > 0, "validate accepts a document that parse refuses.");
}

function checkStrangers(format: Format): void {
  for (const text of strangers) {
    checkSurvives(format, text);
    demand(!format.detect(text), `detect claims ${quote(text)}, which is no handoff.`);
  }
}

async function checkRefused(format: Format, { path, code, refusedBy }: InvalidCase): Promise<void> {
  let text: string;
  try {
    text = fillSecrets(await readFileText(path));
  } catch (error) {
    // Baton refuses such a file before any adapter sees it.
    demand(systemCode(error) === code, `It should be refused with ${code}. ${messageOf(error)}`);
    return;
  }
  const errors = errorsOf(format, text);
  const codes = errors.map((error) => error.code);
  demand(
    codes.includes(code),
    `validate should report ${code}, and reported ${codes.join(", ") || "nothing"}.`,
  );
  const refusal = refusalOf(format, text);
  const wanted = refusedBy === "parse" ? code : undefined;
  demand(
    refusal?.code === wanted,
    `parse should throw ${wanted ?? "nothing"}, and threw ${refusal?.code ?? "nothing"}.`,
  );
  demand(!holdsToken(JSON.stringify([errors, refusal])), "A message quotes a token from the document.");
}

export function inputChecks({ adapter: { name, format }, fixtures }: FormatUnderTest): Check[] {
  const refusals = fixtures.invalid
    .filter((one) => one.format === name)
    .map((one): Check => ({ name: "refuses", case: one.name, run: () => checkRefused(format, one) }));
  const checkDamaged = (): void => {
    for (const text of damage(write(format, everyRole("walrus")), '"\n---\n{[```\\'))
      checkSurvives(format, text);
  };
  return [
    { name: "bad-input", case: "damaged documents", run: checkDamaged },
    { name: "bad-input", case: "other documents", run: () => checkStrangers(format) },
    ...(refusals.length > 0
      ? refusals
      : [{ name: "refuses", case: "all", skip: `There is no invalid/${name}/.` }]),
  ];
}
