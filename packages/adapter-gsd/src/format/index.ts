import { BatonError, type Format, type Handoff, type Validation } from "@baton-handoff/core";
import { collectFindings } from "@baton-handoff/core/codec";
import { jsonSource } from "@baton-handoff/core/internal/documents/markdown";
import { textOfRole } from "@baton-handoff/core/internal/model";
import { normalizeDocument } from "@baton-handoff/core/internal/system";
import { checkArguments, isArguments, readArguments } from "./arguments.js";
import { toArguments } from "./checkpoint.js";
import { isOlderFile, readOlderFile } from "./older.js";
import { isAmbiguous, isContinueFile, isResumeState, readContinueFile, readResumeState } from "./rendered.js";

function findReader(document: string): ((document: string) => Handoff) | undefined {
  if (isContinueFile(document)) return readContinueFile;
  if (isResumeState(document)) return readResumeState;
  return isOlderFile(document) ? readOlderFile : undefined;
}

function parse(text: string): Handoff {
  const json = jsonSource(text);
  if (json !== undefined) return readArguments(json);
  const document = normalizeDocument(text);
  const read = findReader(document);
  if (read) return read(document);
  throw new BatonError(
    "invalid-document",
    "This is no GSD checkpoint: expected the JSON arguments of a save, a CONTINUE.md or a Resume State section.",
  );
}

function check(document: string, found: Validation): void {
  const json = jsonSource(document);
  if (json !== undefined) {
    checkArguments(json, found);
    return;
  }
  if (textOfRole(parse(document), "next") === "") {
    found.errors.push({
      code: "missing-section",
      message: "A checkpoint needs a next action, and this has none.",
    });
  }
  if (isAmbiguous(document)) {
    const message =
      "A heading of GSD's appears inside a field, so only the database is exact. Read it with `gsd:`.";
    found.warnings.push({ code: "ambiguous", message });
  }
}

/** Writes the arguments of a checkpoint save, and also reads the files and prompts that GSD makes from one. */
export const gsdFormat: Format = {
  detect: (text) => isArguments(jsonSource(text) ?? "") || findReader(normalizeDocument(text)) !== undefined,
  parse,
  render: (handoff) => `${JSON.stringify(toArguments(handoff), null, 2)}\n`,
  validate: (text) => collectFindings((found) => check(normalizeDocument(text), found)),
};
