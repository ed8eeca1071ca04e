import { statuses } from "../../model/index.js";
import { oneOf, readDemanded, sourceKinds } from "../codec/metadata.js";
import type { HandoffIndex } from "./ce-index.js";

const line = (key: string): string => `${key}: (".*")\\n`;
const optional = (...keys: string[]): string => keys.map((key) => `(?:${line(key)})?`).join("");
const unread = (key: string): string => `(?:${key}: .*\\n)?`;

/** The frontmatter exactly as `writeFrontmatter` lays it out. */
const layout = new RegExp(
  [
    '^---\\nartifact_contract: "ce-handoff/v1"\\nbaton_format: 1\\n',
    `${line("created_at")}${line("title")}${line("summary")}keywords: (\\[(?:".*")?\\])\\n${line("cwd")}`,
    `${optional("resume_focus", "repository", "repo_root_sha", "branch")}${unread("head")}`,
    `${optional("worktree_path", "baton_status")}${unread("baton_language")}`,
    `${optional("baton_host", "baton_session")}${unread("baton_transcript")}`,
    `${optional("baton_kind", "baton_parent")}`,
    "(?:(?:baton_(?!status|host|session|kind|parent)|patch).*\\n)*---",
  ].join(""),
);

function unquote(json: string | undefined): string | undefined {
  return json?.includes("\\") ? JSON.parse(json) : json?.slice(1, -1);
}

/**
 * The part of `readIndex` that a listing ranks by and shows, many times faster. Undefined for a head that
 * Baton did not write, or that someone has laid out anew.
 */
export function skimIndex(head: string): HandoffIndex | undefined {
  const match = layout.exec(head);
  if (!match) return undefined;
  const text = (index: number): string | undefined => unquote(match[index]);
  try {
    return {
      createdAt: readDemanded(text(1)) ?? "",
      title: readDemanded(text(2)) ?? "",
      summary: readDemanded(text(3)) ?? "",
      keywords: JSON.parse(match[4] ?? "").map(String),
      focus: text(6),
      workspace: {
        cwd: readDemanded(text(5)),
        repository: text(7),
        rootCommit: text(8),
        branch: text(9),
        root: text(10),
      },
      status: oneOf(statuses, text(11)),
      source: { host: text(12), sessionId: text(13), kind: oneOf(sourceKinds, text(14)) },
      parent: text(15),
    };
  } catch {
    return undefined;
  }
}
