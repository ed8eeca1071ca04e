import * as z from "zod/mini";
import type { Format, Validation } from "../../adapter/format.js";
import type { Handoff } from "../../model/index.js";
import { BatonError } from "../../system/index.js";
import { joinBlocks } from "../codec/blocks.js";
import { assembleHandoff, unrecorded } from "../codec/metadata.js";
import type { RoleFinder } from "../codec/names.js";
import { collectFindings } from "../codec/validation.js";
import { readLoose } from "../freeform/index.js";
import {
  type Frontmatter,
  frontmatterSource,
  readFrontmatter,
  withFrontmatterFirst,
} from "../markdown/frontmatter.js";
import { type JsonObject, scalarText } from "../markdown/json.js";
import { readBody, writeBody } from "./ce-body.js";
import {
  contract,
  declaresContract,
  isDeclaration,
  isFlat,
  readMetadata,
  sortKeys,
  writeFrontmatter,
} from "./ce-frontmatter.js";
import { readRoles } from "./ce-roles.js";
import { newerVersion } from "./version.js";

function open(text: string): Frontmatter & { isOurs: boolean } {
  const frontmatter = readFrontmatter(withFrontmatterFirst(text));
  if (!frontmatter) {
    throw new BatonError(
      "invalid-document",
      `A ${contract} file opens with frontmatter between --- lines, and this has none.`,
    );
  }
  const { known } = sortKeys(frontmatter.data);
  const version = Number(known.get("baton_format") ?? 1);
  if (version > 1) throw newerVersion("baton_format", version);
  if (version !== 1)
    throw new BatonError("invalid-document", "baton_format is not a version number. Set it to 1.");
  const contractVersion = Number(
    /^ce-handoff\/v(\d+)$/i.exec(scalarText(known.get("artifact_contract")) ?? "")?.[1],
  );
  if (contractVersion > 1) throw newerVersion("ce-handoff version", contractVersion);
  return { ...frontmatter, isOurs: known.has("baton_format") };
}

/** Another tool's body has no fixed shape, and its frontmatter may have keys that belong with the sections. */
function readForeign(text: string): Handoff {
  const { sections, extra = {}, ...metadata } = readLoose(text);
  const isRead = (key: string): boolean => key.toLowerCase() === "created_at" && metadata.createdAt !== "";
  const kept = Object.entries(extra).filter(([key, value]) => !isDeclaration(key, value) && !isRead(key));
  return assembleHandoff({ ...metadata, extra: Object.fromEntries(kept) }, sections);
}

function rolesIn(data: JsonObject): RoleFinder {
  return readRoles(sortKeys(data).known.get("baton_roles"));
}

function parse(text: string): Handoff {
  const { data, body, isOurs } = open(text);
  return isOurs ? readBody(body, readMetadata(data), rolesIn(data)) : readForeign(text);
}

function render(handoff: Handoff): string {
  const { text, data } = writeFrontmatter(handoff);
  return `${joinBlocks([text, writeBody(handoff, readMetadata(data), rolesIn(data))])}\n`;
}

function check(text: string, { errors, warnings }: Validation): void {
  const { data } = open(text);
  const { known } = sortKeys(data);
  for (const key of ["artifact_contract", "created_at", "title", "summary", "keywords", "cwd"]) {
    if ((known.get(key) ?? "") !== "") continue;
    errors.push({
      code: "missing-key",
      message: `The frontmatter has no ${key}, which ${contract} requires.`,
    });
  }
  const invalid = (message: string): number => errors.push({ code: "invalid-value", message });
  const declared = scalarText(known.get("artifact_contract"));
  if (declared && declared.toLowerCase() !== contract) invalid(`artifact_contract must be "${contract}".`);
  if (known.get("keywords") && !Array.isArray(known.get("keywords")))
    invalid('keywords must be a list, such as ["cart"].');
  if (!Object.values(data).every(isFlat))
    invalid("The frontmatter must be flat: only values and lists of values.");

  const time = scalarText(known.get("created_at"));
  if (time === unrecorded) warnings.push({ code: "undated", message: "created_at is unrecorded." });
  else if (time && !z.iso.datetime({ offset: true }).safeParse(time).success) {
    invalid("created_at must be an ISO 8601 time, such as 2026-01-31T09:30:00Z.");
  } else if (time && !/(?:Z|\+00:00)$/.test(time))
    warnings.push({ code: "not-utc", message: "created_at should be in UTC." });

  const block = `---\n${frontmatterSource(text)}\n---\n`;
  if (block.split("\n").length - 1 > 64 || Buffer.byteLength(block) > 16 * 1024) {
    const message = "The frontmatter must close within 64 lines and 16 KiB, or discovery cannot index it.";
    errors.push({ code: "frontmatter-too-long", message });
  }
}

/** compound-engineering's `ce-handoff/v1`, in which Baton stores every handoff. */
export const ceFormat: Format = {
  detect: (text) => declaresContract(frontmatterSource(text)),
  parse,
  render,
  validate: (text) => collectFindings((found) => check(text, found)),
};
