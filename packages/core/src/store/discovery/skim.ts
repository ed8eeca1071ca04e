// A listing reads thousands of heads that Baton wrote. Decoding them as UTF-8 and parsing them as YAML would
// take many times longer than reading them, so they are matched as bytes, one to a character.

import { closeSync, openSync, readSync } from "node:fs";
import { readDemanded, sourceKinds } from "../../documents/codec/metadata.js";
import { type Source, type Status, statuses, type Workspace } from "../../model/index.js";
import type { Metadata } from "./rank.js";
import { firstReadBytes, maxFrontmatterBytes } from "./scan.js";

const line = (key: string): string => `${key}: "(.*)"\\n`;
const optional = (...keys: string[]): string => keys.map((key) => `(?:${line(key)})?`).join("");
const choice = (key: string, words: readonly string[]): string => `(?:${key}: "(${words.join("|")})"\\n)?`;
const unread = (key: string): string => `(?:${key}: .*\\n)?`;

/** The frontmatter exactly as `writeFrontmatter` lays it out. */
const layout = new RegExp(
  [
    '^---\\nartifact_contract: "ce-handoff/v1"\\nbaton_format: 1\\n',
    `${line("created_at")}${line("title")}${line("summary")}keywords: \\[(?:"(.*)")?\\]\\n${line("cwd")}`,
    `${optional("resume_focus", "repository", "repo_root_sha", "branch")}${unread("head")}`,
    `${optional("worktree_path")}${choice("baton_status", statuses)}${unread("baton_language")}`,
    `${optional("baton_host", "baton_session")}${unread("baton_transcript")}`,
    `${choice("baton_kind", sourceKinds)}${optional("baton_parent")}`,
    "(?:(?:baton_(?!status|host|session|kind|parent)|patch).*\\n)*---\\n",
  ].join(""),
);
const encoded = /[\\\x80-\xff]/;

const buffer = Buffer.allocUnsafe(maxFrontmatterBytes);

/** The strings whose JSON, without the first and the last quote, is these bytes. */
function decodeList(bytes: string): string[] {
  const text = Buffer.from(bytes, "latin1").toString();
  try {
    return JSON.parse(`["${text}"]`).map(String);
  } catch {
    // An edit has used an escape that only YAML has.
    return [text];
  }
}

function decode(bytes: string | undefined): string | undefined {
  return bytes !== undefined && encoded.test(bytes) ? decodeList(bytes)[0] : bytes;
}

/** What a listing ranks by and shows. A field is decoded only when it is asked for. */
export class SkimmedHead implements Metadata {
  private readonly match: RegExpExecArray;

  constructor(match: RegExpExecArray) {
    this.match = match;
  }

  get createdAt(): string {
    return readDemanded(decode(this.match[1])) ?? "";
  }

  get title(): string {
    return readDemanded(decode(this.match[2])) ?? "";
  }

  get summary(): string {
    return readDemanded(decode(this.match[3])) ?? "";
  }

  get keywords(): string[] {
    return this.match[4] === undefined ? [] : decodeList(this.match[4]);
  }

  get focus(): string | undefined {
    return decode(this.match[6]);
  }

  get workspace(): Workspace {
    const { match } = this;
    return {
      cwd: readDemanded(decode(match[5])),
      repository: decode(match[7]),
      rootCommit: decode(match[8]),
      branch: decode(match[9]),
      root: decode(match[10]),
    };
  }

  get status(): Status | undefined {
    return this.match[11] as Status | undefined;
  }

  get source(): Source {
    const { match } = this;
    return { host: decode(match[12]), sessionId: decode(match[13]), kind: match[14] as Source["kind"] };
  }

  get parent(): string | undefined {
    return decode(this.match[15]);
  }

  /** For `mayHoldTest`: the bytes of every field that a search looks in. */
  get searchable(): string {
    const { match } = this;
    return `${match[2]}\n${match[3]}\n${match[4] ?? ""}\n${match[6] ?? ""}\n${match[9] ?? ""}`;
  }
}

function matchStart(descriptor: number, size: number): RegExpExecArray | null {
  return layout.exec(buffer.toString("latin1", 0, readSync(descriptor, buffer, 0, size, 0)));
}

/** Undefined for a file that Baton did not write, that someone has laid out anew, or that cannot be read. */
export function skimHead(path: string): SkimmedHead | undefined {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, "r");
    const match = matchStart(descriptor, firstReadBytes) ?? matchStart(descriptor, maxFrontmatterBytes);
    return match ? new SkimmedHead(match) : undefined;
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
