import { isDeepStrictEqual } from "node:util";
import type { Adapter, Format, Handoff } from "@baton-handoff/core";
import { normalizeDocument } from "@baton-handoff/core/internal/system";
import type { HandoffCase } from "../fixtures/load.js";
import {
  asSavedOnWindows,
  type Check,
  demand,
  type FormatUnderTest,
  read,
  redacted,
  write,
} from "./check.js";
import { demandNoLoss, firstDifference, quote } from "./loss.js";

/** Baton's default budget. A format may call a longer document too large, and nothing else. */
const budget = 8000;

export function checkRoundTrip(format: Format, handoff: Handoff): void {
  const text = write(format, handoff);
  demandNoLoss(handoff, read(format, text), [text], "After render and parse");
}

export function checkValid(format: Format, handoff: Handoff): void {
  const text = write(format, handoff);
  demand(format.detect(text), "detect does not recognise what render wrote.");
  const [error] = format
    .validate(text)
    .errors.filter(({ code }) => code !== "too-large" || text.length <= budget);
  demand(!error, `validate refuses what render wrote, with ${quote(error)}.`);
}

function checkExpectedFile(format: Format, handoff: Handoff, document: string): void {
  const lines = (text: string): string[] => normalizeDocument(text).trimEnd().split("\n");
  const difference = firstDifference("line", lines(document), lines(write(format, handoff)));
  demand(!difference, `In what render wrote, ${difference}.`);
  demandNoLoss(handoff, read(format, document), [document], "After parsing the expected file");
}

function checkEditorSaves(format: Format, handoff: Handoff): void {
  const text = write(format, handoff);
  const saved = asSavedOnWindows(text);
  const cause = "once the file has a BOM, CRLF and blank lines on top";
  demand(format.detect(saved), `detect no longer recognises the document ${cause}.`);
  demand(isDeepStrictEqual(read(format, saved), read(format, text)), `parse gives another result ${cause}.`);
  const [before, after] = [text, saved].map((one) => format.validate(one).errors.map(({ code }) => code));
  demand(isDeepStrictEqual(before, after), `validate gives other errors ${cause}.`);
}

function checkStable(format: Format, handoff: Handoff): void {
  const given = redacted(handoff);
  const copy = structuredClone(given);
  const first = format.render(given);
  demand(isDeepStrictEqual(given, copy), "render changed the handoff that it was given.");
  demand(format.render(given) === first, "render wrote two different documents for one handoff.");
  let text = first;
  for (let count = 2; count <= 20; count++) {
    const again = write(format, read(format, text));
    if (again === text) return;
    demand(
      again.length <= first.length,
      `Conversion ${count} grew it from ${first.length} to ${again.length} characters.`,
    );
    text = again;
  }
}

/** Both ways, and through whichever of the two claims a document, since the first to do so reads it. */
function checkPair(adapter: Adapter, other: Adapter, { handoff }: HandoffCase): void {
  for (const [from, to] of [
    [adapter, other],
    [other, adapter],
  ] as const) {
    const first = write(from.format, handoff);
    const second = write(to.format, read(from.format, first));
    demandNoLoss(handoff, read(to.format, second), [first, second], `From ${from.name} to ${to.name}`);
    // An adapter can be listed before its peers, but never before core's formats.
    const comesFirst = to === adapter || ["ce", "json"].includes(to.name);
    if (!comesFirst || !to.format.detect(first)) continue;
    const when = `${to.name} takes a ${from.name} document for its own`;
    demand(to.format.validate(first).errors.length === 0, `${when}, and refuses it.`);
    demandNoLoss(handoff, read(to.format, first), [first], `${when}. Then`);
  }
}

export function fixtureChecks({ adapter, others, fixtures }: FormatUnderTest): Check[] {
  const { name, format } = adapter;
  const checks = fixtures.handoffs.flatMap((one): Check[] => {
    const document = one.documents.get(name);
    const runs: Record<string, (() => void) | undefined> = {
      "round-trip": () => checkRoundTrip(format, one.handoff),
      valid: () => checkValid(format, one.handoff),
      "expected-file":
        document === undefined ? undefined : () => checkExpectedFile(format, one.handoff, document),
      "editor-saves": () => checkEditorSaves(format, one.handoff),
      stable: () => checkStable(format, one.handoff),
    };
    return [
      ...Object.entries(runs).flatMap(([check, run]) => (run ? { name: check, case: one.name, run } : [])),
      ...others.map((other) => ({
        name: "convert",
        case: `${one.name}, ${other.name}`,
        run: () => checkPair(adapter, other, one),
      })),
    ];
  });
  if (fixtures.handoffs.some(({ documents }) => documents.has(name))) return checks;
  return [...checks, { name: "expected-file", case: "all", skip: `No case has a file named ${name}.*.` }];
}
