import { readDemanded } from "../codec/metadata.js";
import type { HandoffIndex } from "./ce-index.js";

const line = (key: string): string => `${key}: (".*")\\n`;
const optional = (...keys: string[]): string => keys.map((key) => `(?:${line(key)})?`).join("");

/** The frontmatter exactly as `writeFrontmatter` lays it out. */
const layout = new RegExp(
  '^---\\nartifact_contract: "ce-handoff/v1"\\nbaton_format: 1\\n' +
    `${line("created_at")}${line("title")}${line("summary")}keywords: (\\[(?:".*")?\\])\\n${line("cwd")}` +
    `${optional("resume_focus", "repository", "repo_root_sha", "branch", "head", "worktree_path")}(?:baton_.*\\n)*---`,
);

function unquote(json: string | undefined): string | undefined {
  return json?.includes("\\") ? JSON.parse(json) : json?.slice(1, -1);
}

/**
 * The part of `readIndex` that a search ranks by, many times faster. Undefined for a head that Baton did
 * not write, or that someone has laid out anew.
 */
export function skimIndex(head: string): HandoffIndex | undefined {
  const match = layout.exec(head);
  if (!match) return undefined;
  const demanded = (index: number): string | undefined => readDemanded(unquote(match[index]));
  try {
    return {
      createdAt: demanded(1) ?? "",
      title: demanded(2) ?? "",
      summary: demanded(3) ?? "",
      keywords: JSON.parse(match[4] ?? "").map(String),
      focus: unquote(match[6]),
      workspace: {
        cwd: demanded(5),
        rootCommit: unquote(match[8]),
        branch: unquote(match[9]),
        root: unquote(match[11]),
      },
    };
  } catch {
    return undefined;
  }
}
