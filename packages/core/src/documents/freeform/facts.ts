import { type Handoff, type Section, statuses, type Workspace } from "../../model/index.js";
import { type Json, scalarText } from "../markdown/index.js";
import { readLabel } from "./labels.js";
import { linePrefix, linesOf } from "./lines.js";
import { headingOfKey, senseOf } from "./meaning.js";
import { readTime } from "./time.js";
import { type Fact, vocabularies } from "./vocabulary/index.js";
import { saysNothing, termsOf, wordsOf } from "./words.js";

/** The fields of a handoff that its metadata and labelled lines supply. */
export type Facts = Omit<Handoff, "version" | "sections">;

interface Name {
  fact: Fact;
  /** Lower is more telling: `created` comes before `last updated`. */
  rank: number;
}

interface Statement extends Name {
  value: string;
  /** Its place in the metadata, when it came from there. */
  index?: number;
}

let names: Map<string, Name> | undefined;

function nameOf(key: string): Name | undefined {
  names ??= new Map(
    vocabularies
      .flatMap((language) => Object.entries(language.facts) as [Fact, string][])
      .flatMap(([fact, list]) => termsOf(list).map((term, rank): [string, Name] => [term, { fact, rank }]))
      .reverse(),
  );
  return names.get(wordsOf(headingOfKey(key.slice(0, 80))).join(" "));
}

export function factOf(key: string): Fact | undefined {
  return nameOf(key)?.fact;
}

const absolutePath = /^(?:\/|[A-Za-z]:[\\/]|\\\\)[^\n]*$/;
const commitHash = /^[0-9a-f]{7,64}$/i;
const shapes: Readonly<Partial<Record<Fact, RegExp>>> = {
  branch: /^(?!HEAD$|detached$|-)[^\s~^:?*[\\<>]+$/,
  head: commitHash,
  rootCommit: commitHash,
  cwd: absolutePath,
  root: absolutePath,
  repository: /^\S+$/,
};

function isUsable({ fact, value }: Statement): boolean {
  if (fact === "date") return readTime(value) !== undefined;
  return shapes[fact] ? shapes[fact].test(value) && !(fact !== "head" && saysNothing(value)) : value !== "";
}

/** Lines such as "Branch: `main` (pushed)", from the opening text and the sections on state. */
function statementsInText(sections: readonly Section[]): Statement[] {
  const lines = sections.flatMap(({ heading, text }) => {
    if (heading === "" || senseOf(heading)?.meaning === "state") return linesOf(text);
    return nameOf(heading) ? linesOf(`${heading}: ${text}`) : [];
  });
  return lines.flatMap(({ text, fenced }) => {
    const label = fenced ? undefined : readLabel(text.replace(linePrefix, ""));
    const name = label && nameOf(label.name);
    if (!label || !name || !(name.fact === "date" || shapes[name.fact])) return [];
    const rest = label.rest.slice(0, 500);
    const [, quoted, after = ""] = /^`([^`]+)`(.*)/.exec(rest) ?? [];
    // "`a` → `b`" and "`a` or `b`" name two.
    if (/^ ?(?:→|->|or|and|\/|,) ?`/.test(after)) return [];
    return { ...name, value: quoted ?? rest.replace(/ [(（].*/, "").trim() };
  });
}

/** The most telling statement of a fact, unless another as telling contradicts it. */
function settle(statements: readonly Statement[], fact: Fact): Statement | undefined {
  const [best, ...others] = statements.filter((one) => one.fact === fact).sort((a, b) => a.rank - b.rank);
  return others.some((other) => other.rank === best?.rank && other.value !== best.value) ? undefined : best;
}

function readKeywords(value: Json): string[] | undefined {
  const items = typeof value === "string" ? value.split(",") : value;
  if (!Array.isArray(items) || items.some((item) => typeof item === "object")) return undefined;
  return items.map((item) => String(item).trim()).filter((item) => item !== "");
}

/** A key that appears twice keeps both values. */
function toExtra(entries: readonly [string, Json][]): Record<string, Json> {
  const values = new Map<string, Json[]>();
  for (const [key, value] of entries) values.get(key)?.push(value) ?? values.set(key, [value]);
  return Object.fromEntries(
    [...values].map(([key, all]) => [key, all.length === 1 ? (all[0] ?? null) : all]),
  );
}

/** Moves what has a field in the model out of the metadata; the rest becomes `extra`. */
export function readFacts(metadata: readonly [string, Json][], sections: readonly Section[]): Facts {
  const recorded = metadata.flatMap(([key, json], index): Statement[] => {
    const [name, value] = [nameOf(key), scalarText(json)?.trim()];
    return name && value !== undefined ? [{ ...name, value, index }] : [];
  });
  const sources = [recorded.filter(isUsable), statementsInText(sections).filter(isUsable)] as const;
  const used = new Set<number | undefined>();
  /** A value leaves the metadata only when its field holds it exactly. */
  const take = <Value extends string>(
    fact: Fact,
    read: (value: string) => Value | undefined,
  ): Value | undefined => {
    const statement = settle(sources[0], fact) ?? settle(sources[1], fact);
    const value = statement && read(statement.value);
    if (value === statement?.value) used.add(statement?.index);
    return value;
  };
  const text = (fact: Fact): string | undefined => take(fact, (value) => value);

  const workspaceFacts = ["cwd", "root", "repository", "rootCommit", "branch", "head"] as const;
  const workspace: Workspace = Object.fromEntries(
    workspaceFacts.map((fact) => [fact, text(fact)]).filter(([, value]) => value !== undefined),
  );
  const keywordsAt = metadata.findIndex(([key, value]) => factOf(key) === "keywords" && readKeywords(value));
  used.add(keywordsAt);
  // Beside a next action, "complete" may describe the document or one phase rather than the work.
  const hasNext = sections.some(({ role }) => role === "next");
  const status = take("status", (value) =>
    statuses.find((known) => known === wordsOf(value).join("_") && !(known === "complete" && hasNext)),
  );
  const [focus, language] = [text("focus"), text("language")];
  const facts = {
    title: text("title") ?? "",
    summary: text("summary") ?? "",
    keywords: readKeywords(metadata[keywordsAt]?.[1] ?? []) ?? [],
    createdAt: take("date", readTime) ?? "",
    ...(focus && { focus }),
    ...(status && { status }),
    ...(language && { language }),
    ...(Object.keys(workspace).length > 0 && { workspace }),
  };
  const rest = metadata.filter((_, index) => !used.has(index));
  return { ...facts, ...(rest.length > 0 && { extra: toExtra(rest) }) };
}
