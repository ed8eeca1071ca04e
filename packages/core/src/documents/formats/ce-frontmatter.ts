import { type Handoff, statuses } from "../../model/index.js";
import { clip } from "../../system/index.js";
import {
  type Metadata,
  oneOf,
  readDemanded,
  readFileHashes,
  sourceKinds,
  writeDemanded,
  writeFileHashes,
} from "../codec/metadata.js";
import { isJsonObject, type Json, type JsonObject, scalarText } from "../markdown/json.js";
import { toUtc } from "../markdown/time.js";
import { writeRoles } from "./ce-roles.js";

export const contract = "ce-handoff/v1";

/** ce-handoff's discovery reads 64 lines and 16 KiB, which include the two `---` lines. */
const limits = { lines: 62, bytes: 16 * 1024 - 8, demandedLineBytes: 2048 };

/** JSON that YAML accepts too, which takes a few more escapes. */
function writeLine(key: string, value: Json): string {
  const json = Array.isArray(value)
    ? `[${value.map((item) => JSON.stringify(item)).join(", ")}]`
    : JSON.stringify(value);
  const escaped = json.replace(
    /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  return `${key}: ${escaped}\n`;
}

function demandedEntries({ createdAt, title, summary, keywords, workspace }: Handoff): [string, Json][] {
  const entries: [string, string | string[]][] = [
    ["created_at", writeDemanded(createdAt || undefined)],
    ["title", writeDemanded(title || undefined)],
    ["summary", writeDemanded(summary || undefined)],
    ["keywords", keywords],
    ["cwd", writeDemanded(workspace?.cwd || undefined)],
  ];
  return entries.map(([key, value]) => {
    if (Buffer.byteLength(writeLine(key, value)) <= limits.demandedLineBytes) return [key, value];
    return [key, Array.isArray(value) ? value.slice(0, 10).map((word) => clip(word, 30)) : clip(value, 300)];
  });
}

function optionalValues({
  source,
  workspace,
  sections = [],
  ...metadata
}: Partial<Handoff>): Record<string, Json | undefined> {
  return {
    resume_focus: metadata.focus,
    repository: workspace?.repository,
    repo_root_sha: workspace?.rootCommit,
    branch: workspace?.branch,
    head: workspace?.head,
    worktree_path: workspace?.root,
    baton_status: metadata.status,
    baton_language: metadata.language,
    baton_host: source?.host,
    baton_session: source?.sessionId,
    baton_transcript: source?.transcript,
    baton_kind: source?.kind,
    baton_parent: metadata.parent,
    baton_fingerprint: workspace?.fingerprint,
    baton_files: workspace?.files && writeFileHashes(workspace.files),
    baton_roles: writeRoles(sections),
  };
}

const knownKeys: ReadonlySet<string> = new Set([
  ...["artifact_contract", "baton_format", "created_at", "title", "summary", "keywords", "cwd"],
  ...Object.keys(optionalValues({})),
]);

export function isFlat(value: Json): boolean {
  return Array.isArray(value)
    ? value.every((item) => item === null || typeof item !== "object")
    : !isJsonObject(value);
}

function canStandAsKey([key, value]: [string, Json]): boolean {
  const isPlain = /^[A-Za-z][\w-]{0,63}$/.test(key) && !/^(?:null|true|false|yes|no|on|off|y|n)$/i.test(key);
  return isPlain && !knownKeys.has(key.toLowerCase()) && !isDeclaration(key, value) && isFlat(value);
}

/** As much of the metadata as fits the limits. */
export function writeFrontmatter(handoff: Handoff): { text: string; data: JsonObject } {
  const entries: [string, Json][] = [
    ["artifact_contract", contract],
    ["baton_format", 1],
    ...demandedEntries(handoff),
  ];
  const lines = entries.map(([key, value]) => writeLine(key, value));
  let bytes = Buffer.byteLength(lines.join(""));
  const extra = Object.entries(handoff.extra ?? {}).filter(canStandAsKey);
  for (const [key, value] of [...Object.entries(optionalValues(handoff)), ...extra]) {
    if (value === undefined) continue;
    const line = writeLine(key, value);
    if (lines.length >= limits.lines || bytes + Buffer.byteLength(line) > limits.bytes) continue;
    entries.push([key, value]);
    lines.push(line);
    bytes += Buffer.byteLength(line);
  }
  return { text: `---\n${lines.join("")}---`, data: Object.fromEntries(entries) };
}

export function isDeclaration(key: string, value: Json): boolean {
  const name = /^(?:schema|artifact_contract)$/i.test(key) ? scalarText(value) : key;
  return name?.toLowerCase().startsWith("ce-handoff/") ?? false;
}

/** The keys of ce-handoff and Baton in lower case, and all others as they are. */
export function sortKeys(data: JsonObject): { known: Map<string, Json>; extra: JsonObject } {
  const known = new Map<string, Json>();
  const extra: [string, Json][] = [];
  for (const [key, value] of Object.entries(data)) {
    const name = key.toLowerCase();
    const fits =
      name === "keywords" || name === "baton_roles"
        ? isFlat(value)
        : value === null || typeof value !== "object";
    if (knownKeys.has(name) && fits && !known.has(name)) known.set(name, value);
    else if (!isDeclaration(key, value)) extra.push([key, value]);
  }
  return { known, extra: Object.fromEntries(extra) };
}

function readKeywords(value: Json | undefined): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => scalarText(item) ?? []);
  return (scalarText(value) ?? "").split(",").flatMap((word) => word.trim() || []);
}

export function readMetadata(data: JsonObject): Metadata {
  const { known, extra } = sortKeys(data);
  const isOurs = known.has("baton_format");
  const text = (key: string): string | undefined => {
    const value = scalarText(known.get(key));
    return isOurs ? value : value?.trim() || undefined;
  };
  const createdAt = readDemanded(text("created_at"));
  const files = text("baton_files");
  return {
    title: readDemanded(text("title")),
    summary: readDemanded(text("summary")),
    keywords: readKeywords(known.get("keywords")),
    createdAt: isOurs ? createdAt : toUtc(createdAt ?? ""),
    focus: text("resume_focus"),
    status: oneOf(statuses, text("baton_status")),
    language: text("baton_language"),
    source: {
      host: text("baton_host"),
      sessionId: text("baton_session"),
      transcript: text("baton_transcript"),
      kind: oneOf(sourceKinds, text("baton_kind")),
    },
    parent: text("baton_parent"),
    workspace: {
      cwd: readDemanded(text("cwd")),
      root: text("worktree_path"),
      repository: text("repository"),
      rootCommit: text("repo_root_sha"),
      branch: text("branch"),
      head: text("head"),
      fingerprint: text("baton_fingerprint"),
      files: files === undefined ? undefined : readFileHashes(files),
    },
    extra,
  };
}

const declaration =
  /^[ \t{]*["']?(?:(?:artifact_contract|schema)["']?[ \t]*:[ \t]*["']?ce-handoff\/|ce-handoff\/v\d|baton_format["']?[ \t]*:)/im;

/** Whether frontmatter, parsed or not, says that it is ce-handoff's. */
export function declaresContract(source: string): boolean {
  return declaration.test(source);
}
