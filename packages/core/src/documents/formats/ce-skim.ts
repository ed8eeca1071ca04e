import { type Source, type Status, statuses } from "../../model/index.js";
import { readDemanded, sourceKinds } from "../codec/metadata.js";
import type { HandoffIndex } from "./ce-index.js";

const line = (key: string): string => `${key}: (".*")\\n`;
const optional = (...keys: string[]): string => keys.map((key) => `(?:${line(key)})?`).join("");
const choice = (key: string, words: readonly string[]): string => `(?:${key}: "(${words.join("|")})"\\n)?`;
const unread = (key: string): string => `(?:${key}: .*\\n)?`;

/** The frontmatter exactly as `writeFrontmatter` lays it out. */
const layout = new RegExp(
  [
    '^---\\nartifact_contract: "ce-handoff/v1"\\nbaton_format: 1\\n',
    `${line("created_at")}${line("title")}${line("summary")}keywords: (\\[(?:".*")?\\])\\n${line("cwd")}`,
    `${optional("resume_focus", "repository", "repo_root_sha", "branch")}${unread("head")}`,
    `${optional("worktree_path")}${choice("baton_status", statuses)}${unread("baton_language")}`,
    `${optional("baton_host", "baton_session")}${unread("baton_transcript")}`,
    `${choice("baton_kind", sourceKinds)}${optional("baton_parent")}`,
    "(?:(?:baton_(?!status|host|session|kind|parent)|patch).*\\n)*---",
  ].join(""),
);

function unquote(json: string | undefined): string | undefined {
  return json?.includes("\\") ? JSON.parse(json) : json?.slice(1, -1);
}

/**
 * The part of `readIndex` that a listing ranks by and shows, many times faster. Undefined for a head that
 * Baton did not write, or that someone has laid out anew. Unless `searchable`, the summary and keywords are left empty.
 */
export function skimIndex(head: string, searchable = true): HandoffIndex | undefined {
  const match = layout.exec(head);
  if (!match) return undefined;
  const text = (index: number): string | undefined => unquote(match[index]);
  try {
    return {
      createdAt: readDemanded(text(1)) ?? "",
      title: readDemanded(text(2)) ?? "",
      summary: searchable ? (readDemanded(text(3)) ?? "") : "",
      keywords: searchable ? JSON.parse(match[4] ?? "").map(String) : [],
      focus: text(6),
      workspace: {
        cwd: readDemanded(text(5)),
        repository: text(7),
        rootCommit: text(8),
        branch: text(9),
        root: text(10),
      },
      status: match[11] as Status | undefined,
      source: { host: text(12), sessionId: text(13), kind: match[14] as Source["kind"] },
      parent: text(15),
    };
  } catch {
    return undefined;
  }
}
