import { type Handoff, statuses } from "../../model/index.js";
import { type Json, tryJson } from "../markdown/json.js";
import { escapeValue, guard, unescapeValue, unguard } from "./escape.js";

/** Any part of a handoff but its sections. */
export type Metadata = { [Key in Exclude<keyof Handoff, "version" | "sections">]?: Handoff[Key] | undefined };

/** Metadata as labelled one-line values, escaped. */
export type Facts = Map<string, string>;

export const unrecorded = "unrecorded";

const isUnrecorded = (text: string): boolean =>
  text.length === unrecorded.length && text.toLowerCase() === unrecorded;

/** For a value that a format demands. */
export function writeDemanded(value: string | undefined): string {
  return value === undefined ? unrecorded : guard(value, isUnrecorded);
}

export function readDemanded(value: string | undefined): string | undefined {
  return value === undefined || isUnrecorded(value) ? undefined : unguard(value, isUnrecorded);
}

export function writeFileHashes(files: Record<string, string>): string {
  const entry = ([path, hash]: [string, string]): string =>
    `${escapeValue(path, ",")} (${escapeValue(hash, ",(")})`;
  return Object.entries(files).map(entry).join(", ") || "none";
}

export function readFileHashes(text: string): Record<string, string> {
  const entries = text.split(",").filter((entry) => entry.endsWith(")") && entry.includes("("));
  const read = (entry: string): [string, string] => {
    const open = entry.lastIndexOf("(");
    return [unescapeValue(entry.slice(0, open)), unescapeValue(entry.slice(open + 1, -1))];
  };
  return Object.fromEntries(entries.map(read));
}

/** Drops the keys whose value is undefined, and the object itself when none is left. */
export function compact<T extends object>(object: T): T | undefined {
  const entries = Object.entries(object).filter(([, value]) => value !== undefined);
  return entries.length > 0 ? (Object.fromEntries(entries) as T) : undefined;
}

/** Later values win, key by key within `source`, `workspace` and `extra`. */
export function mergeMetadata(parts: readonly Metadata[]): Metadata {
  const merge = <T extends object>(objects: (T | undefined)[]): T | undefined =>
    compact(
      Object.fromEntries(objects.flatMap((object) => Object.entries(compact(object ?? {}) ?? {}))) as T,
    );
  return {
    ...merge([...parts]),
    source: merge(parts.map((part) => part.source)),
    workspace: merge(parts.map((part) => part.workspace)),
    extra: merge(parts.map((part) => part.extra)),
  };
}

/** A whole handoff, with no key left undefined. */
export function assembleHandoff(metadata: Metadata, sections: Handoff["sections"]): Handoff {
  const { title = "", summary = "", keywords = [], createdAt = "", ...optional } = mergeMetadata([metadata]);
  return { version: 1, title, summary, keywords, createdAt, ...compact(optional), sections };
}

function textValues({ source, workspace, ...metadata }: Metadata): Record<string, string | undefined> {
  const escaped = (value: string | undefined): string | undefined => value && escapeValue(value);
  const keywords = metadata.keywords?.map((keyword) => escapeValue(keyword, ",")) ?? [];
  return {
    Title: escaped(metadata.title || undefined),
    Summary: escaped(metadata.summary || undefined),
    Focus: escaped(metadata.focus),
    Keywords: keywords.length > 0 ? keywords.join(", ") : undefined,
    Created: escaped(metadata.createdAt || undefined),
    Status: metadata.status,
    Language: escaped(metadata.language),
    "From host": escaped(source?.host),
    "From session": escaped(source?.sessionId),
    Transcript: escaped(source?.transcript),
    Origin: source?.kind,
    Parent: escaped(metadata.parent),
    Directory: escaped(workspace?.cwd),
    Worktree: escaped(workspace?.root),
    Repository: escaped(workspace?.repository),
    "Root commit": escaped(workspace?.rootCommit),
    Branch: escaped(workspace?.branch),
    HEAD: escaped(workspace?.head),
    Fingerprint: escaped(workspace?.fingerprint),
    "File hashes": workspace?.files && writeFileHashes(workspace.files),
  };
}

/** Every label but those of `extra`, in the order they are written. */
export function factLabels(): string[] {
  return Object.keys(textValues({}));
}

export const extraLabel = "Extra ";

export function toFacts(metadata: Metadata): Facts {
  const facts: Facts = new Map();
  for (const [label, value] of Object.entries(textValues(metadata))) {
    if (value !== undefined) facts.set(label, writeDemanded(value));
  }
  for (const [key, value] of Object.entries(metadata.extra ?? {})) {
    facts.set(extraLabel + escapeValue(key, ":"), escapeValue(JSON.stringify(value)));
  }
  return facts;
}

export function oneOf<T extends string>(choices: readonly T[], word: string | undefined): T | undefined {
  const spelled = word?.toLowerCase().replace(/[ -]/g, "_");
  return choices.find((choice) => choice === spelled);
}

export const sourceKinds = ["capture", "draft", "safety"] as const;

function extraOf(facts: Facts): Record<string, Json> {
  const entries = [...facts].filter(([label, value]) => label.startsWith(extraLabel) && !isUnrecorded(value));
  const read = ([label, value]: [string, string]): [string, Json] => {
    const parsed = tryJson(unescapeValue(value));
    return [
      unescapeValue(label.slice(extraLabel.length)),
      parsed === undefined ? unescapeValue(value) : parsed,
    ];
  };
  return Object.fromEntries(entries.map(read));
}

export function fromFacts(facts: Facts): Metadata {
  const read = <T>(label: string, parse: (value: string) => T): T | undefined => {
    const value = readDemanded(facts.get(label));
    return value === undefined ? undefined : parse(value);
  };
  const text = (label: string): string | undefined => read(label, unescapeValue);
  return {
    title: text("Title"),
    summary: text("Summary"),
    keywords: read("Keywords", (list) => list.split(",").map(unescapeValue)),
    createdAt: text("Created"),
    focus: text("Focus"),
    status: oneOf(statuses, text("Status")),
    language: text("Language"),
    source: {
      host: text("From host"),
      sessionId: text("From session"),
      transcript: text("Transcript"),
      kind: oneOf(sourceKinds, text("Origin")),
    },
    parent: text("Parent"),
    workspace: {
      cwd: text("Directory"),
      root: text("Worktree"),
      repository: text("Repository"),
      rootCommit: text("Root commit"),
      branch: text("Branch"),
      head: text("HEAD"),
      fingerprint: text("Fingerprint"),
      files: read("File hashes", readFileHashes),
    },
    extra: extraOf(facts),
  };
}
