// The details section lists whatever metadata the format has no place of its own for.

import { statuses } from "../../model/index.js";
import { trimBlankLines } from "./blocks.js";
import {
  extraLabel,
  type Facts,
  factLabels,
  fromFacts,
  type Metadata,
  oneOf,
  sourceKinds,
  toFacts,
  unrecorded,
} from "./metadata.js";

export const detailsHeading = "Handoff details";

/** The lines that turn `carried`, which a reader gets from the rest of the document, into `actual`. */
export function writeDetails(actual: Metadata, carried: Metadata): string {
  const wanted = toFacts(actual);
  const known = toFacts(carried);
  return [...new Set([...factLabels(), ...wanted.keys(), ...known.keys()])]
    .filter((label) => wanted.get(label) !== known.get(label))
    .map((label) => `- ${label}: ${wanted.get(label) ?? unrecorded}`.trimEnd())
    .join("\n");
}

function isAllowed(label: string, value: string): boolean {
  if (label === "Status") return oneOf([...statuses, unrecorded], value) !== undefined;
  return label !== "Origin" || oneOf([...sourceKinds, unrecorded], value) !== undefined;
}

/** Lays the lines over `carried`. `rest` is whatever else somebody wrote there. */
export function readDetails(text: string, carried: Metadata): { metadata: Metadata; rest: string } {
  const labels = new Map(factLabels().map((label) => [label.toLowerCase(), label]));
  const facts: Facts = new Map();
  const rest: string[] = [];
  for (const line of text.split("\n")) {
    const [opening = "", name = ""] = /^[-*] ([^:]+):/.exec(line) ?? [];
    const label = /^extra /i.test(name)
      ? extraLabel + name.slice(extraLabel.length)
      : labels.get(name.toLowerCase());
    const value = line.slice(opening.length).trim();
    if (label !== undefined && !facts.has(label) && isAllowed(label, value)) facts.set(label, value);
    else rest.push(line);
  }
  return { metadata: fromFacts(new Map([...toFacts(carried), ...facts])), rest: trimBlankLines(rest) };
}
