// What the fixtures cannot hold: text made from the adapter's own output, and text of any length.

import { type Format, type Handoff, roles } from "@baton-handoff/core";
import { usualHeadings } from "@baton-handoff/core/internal/model";
import { type Check, demand, type FormatUnderTest, handoffWith, read, write } from "./check.js";
import { checkRoundTrip, checkValid } from "./fixtures.js";
import { demandNoLoss } from "./loss.js";

/** Every role, each with a word that nothing else has. */
export function everyRole(word: string): Handoff {
  return handoffWith(
    ...roles.map((role) => ({ role, heading: usualHeadings[role], text: `- About the ${word} in ${role}` })),
  );
}

/** A copy that rides along in another encoding goes stale when a person edits the document. */
function checkVisible(format: Format): void {
  const text = write(format, everyRole("walrus"));
  const hidden = roles.filter((role) => !text.includes(`walrus in ${role}`));
  demand(hidden.length === 0, `The document does not show the text of these roles: ${hidden.join(", ")}.`);
  const edited = text.replaceAll("walrus", "puffin");
  demandNoLoss(everyRole("puffin"), read(format, edited), [edited], "After a word is edited by hand");
}

/** Whatever a format reserves is in its own documents, so one of those is the hardest text to quote. */
function checkQuoted(format: Format): void {
  const document = write(format, everyRole("walrus")).trimEnd();
  for (const text of [document, `\`\`\`\`\n${document}\n\`\`\`\``]) {
    const handoff = handoffWith({ role: "user", heading: usualHeadings.user, text });
    checkRoundTrip(format, handoff);
    checkValid(format, handoff);
  }
}

function checkLong(format: Format): void {
  const steps = Array.from({ length: 1500 }, (_, index) => `- Move table ${index} to the new schema`);
  const handoff = handoffWith({
    role: "remaining",
    heading: usualHeadings.remaining,
    text: steps.join("\n"),
  });
  checkRoundTrip(format, handoff);
  checkValid(format, handoff);
}

export function textChecks({ adapter: { format } }: FormatUnderTest): Check[] {
  return [
    { name: "visible", case: "every role", run: () => checkVisible(format) },
    { name: "escapes", case: "its own document, quoted", run: () => checkQuoted(format) },
    { name: "never-cuts", case: "1,500 lines", run: () => checkLong(format) },
  ];
}
