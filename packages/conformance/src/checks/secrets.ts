import type { Format } from "@baton-handoff/core";
import { jsonFormat } from "@baton-handoff/core/internal/documents/formats";
import { messageOf } from "@baton-handoff/core/internal/system";
import { redactText } from "@baton-handoff/core/redaction";
import type { HandoffCase } from "../fixtures/load.js";
import { fakeToken, holdsToken } from "../fixtures/secrets.js";
import { type Check, demand, type FormatUnderTest, read, write } from "./check.js";
import { damage } from "./input.js";
import { everyRole } from "./text.js";

/** A document of this format into which somebody has pasted a token. */
function withToken(format: Format): string {
  return write(format, everyRole("walrus")).replaceAll("walrus", fakeToken);
}

function checkAddsNone(format: Format, cases: readonly HandoffCase[]): void {
  for (const { name, handoff } of cases) {
    const { kinds } = redactText(write(format, handoff));
    demand(
      kinds.length === 0,
      `render wrote a secret (${kinds.join(", ")}) that is not in the ${name} case.`,
    );
  }
}

/** Redaction sees only the handoff's plain text. A copy kept anywhere else gets past it. */
function checkConversion(format: Format): void {
  const handoff = read(format, withToken(format));
  const message = "A token in the document got past redaction: parse must keep no other copy of the text.";
  demand(![format, jsonFormat].some((target) => holdsToken(write(target, handoff))), message);
}

function complaintOf(format: Format, text: string): string {
  try {
    format.parse(text);
    return "";
  } catch (error) {
    return messageOf(error);
  }
}

function checkMessages(format: Format): void {
  const document = withToken(format);
  for (const text of [document, fakeToken, ...damage(document, fakeToken)]) {
    demand(!holdsToken(complaintOf(format, text)), "An error from parse quotes a token from the document.");
    demand(!holdsToken(JSON.stringify(format.validate(text))), "validate quotes a token from the document.");
  }
}

export function secretChecks({ adapter: { format }, fixtures }: FormatUnderTest): Check[] {
  return [
    { name: "secrets", case: "in what it writes", run: () => checkAddsNone(format, fixtures.handoffs) },
    { name: "secrets", case: "in what it reads", run: () => checkConversion(format) },
    { name: "secrets", case: "in its messages", run: () => checkMessages(format) },
  ];
}
