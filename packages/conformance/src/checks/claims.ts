import type { Format, Role } from "@baton-handoff/core";
import { textOfRole, usualHeadings } from "@baton-handoff/core/internal/model";
import { type Check, demand, type FormatUnderTest, handoffWith, read, write } from "./check.js";
import { quote } from "./loss.js";

const claim = "Coupons apply at checkout";
const heading = /^\s*(?:#{1,6} |\*\*[^*]+\*\*)/;

function countVerified(text: string): number {
  return text.match(/(?<![a-z]|\bnot[ _-]|\bun-)verified/gi)?.length ?? 0;
}

/** A reader of the document must not be misled either, even if parsing would undo it. */
function checkClaim(format: Format, role: Role): void {
  const text = write(format, handoffWith({ role, heading: usualHeadings[role], text: `- ${claim}` }));
  const what = `A claim that was only ${role}`;
  demand(textOfRole(read(format, text), "verified") === "", `${what} came back as verified.`);
  // A format may have the word in its fixed text.
  const fixed = countVerified(write(format, handoffWith()));
  demand(countVerified(text) <= fixed, `${what} is written as verified.`);
  const lines = text.split(/\n|\\n/);
  const at = lines.findIndex((line) => line.includes(claim));
  const above = lines.slice(0, at + 1).findLast((line) => heading.test(line)) ?? "";
  demand(countVerified(above) === 0, `${what} is written under ${quote(above)}.`);
}

export function claimChecks({ adapter: { format } }: FormatUnderTest): Check[] {
  return (["done", "open"] as const).map((role) => ({
    name: "claims",
    case: role,
    run: () => checkClaim(format, role),
  }));
}
