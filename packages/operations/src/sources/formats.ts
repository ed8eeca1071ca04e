import { BatonError, type Format, type Handoff } from "@baton-handoff/core";
import { ceFormat, jsonFormat } from "@baton-handoff/core/internal/documents/formats";
import { readLoose } from "@baton-handoff/core/internal/documents/freeform";
import { checkCount, checkTextSize } from "@baton-handoff/core/internal/documents/markdown";
import { adaptersWith, askHost, type Context } from "../context.js";
import { didYouMean } from "../spelling.js";

export interface NamedFormat {
  name: string;
  format: Format;
}

export function listFormats(context: Context): NamedFormat[] {
  return [
    { name: "ce", format: ceFormat },
    { name: "json", format: jsonFormat },
    ...adaptersWith(context, "format"),
  ];
}

export function formatNamed(context: Context, name: string): NamedFormat {
  const formats = listFormats(context);
  const found = formats.find((format) => format.name === name.toLowerCase());
  if (found) return found;
  const names = formats.map((known) => known.name);
  throw new BatonError("usage", `${didYouMean(name, names)}The format must be one of: ${names.join(", ")}.`);
}

/** The format that was asked for, or the one that the text declares. Undefined for a free-form document. */
export function chooseFormat(context: Context, text: string, name?: string): NamedFormat | undefined {
  checkTextSize(text);
  if (name) return formatNamed(context, name);
  return listFormats(context).find((named) => askHost(context, named, () => named.format.detect(text)));
}

export function parseDocument(text: string, declared: NamedFormat | undefined): Handoff {
  const handoff = declared ? declared.format.parse(text) : readLoose(text);
  checkCount("sections", handoff.sections.length);
  // One line of JSON can hold a list of any length.
  checkCount("lines", handoff.sections.flatMap(({ text }) => text.split("\n")).length);
  return handoff;
}
