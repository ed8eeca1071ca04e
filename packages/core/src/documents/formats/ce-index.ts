import type { Handoff } from "../../model/index.js";
import { BatonError } from "../../system/index.js";
import { compact } from "../codec/metadata.js";
import { readFrontmatter, splitFrontmatter, withFrontmatterFirst } from "../markdown/frontmatter.js";
import { readJsonLines } from "../markdown/json.js";
import { declaresContract, readMetadata } from "./ce-frontmatter.js";

/** What discovery knows of a handoff without reading its body. */
export type HandoffIndex = Omit<Handoff, "version" | "sections" | "extra">;

/** Reads the start of a ce-handoff file. Undefined unless readable frontmatter closes within it. */
export function readIndex(head: string): HandoffIndex | undefined {
  const block = splitFrontmatter(head) ?? splitFrontmatter(withFrontmatterFirst(head));
  if (!block || !declaresContract(block.source)) return undefined;
  try {
    const data = readJsonLines(block.source) ?? readFrontmatter(`---\n${block.source}\n---`)?.data;
    if (!data) return undefined;
    const { title = "", summary = "", keywords = [], createdAt = "", extra: _, ...rest } = readMetadata(data);
    const optional = {
      ...rest,
      source: compact(rest.source ?? {}),
      workspace: compact(rest.workspace ?? {}),
    };
    return { title, summary, keywords, createdAt, ...compact(optional) };
  } catch (error) {
    if (error instanceof BatonError) return undefined;
    throw error;
  }
}
