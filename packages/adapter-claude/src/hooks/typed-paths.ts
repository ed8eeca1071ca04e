import { dirname, relative, resolve } from "node:path";
import { recordsFromEnd } from "@baton-handoff/core/internal/kit/transcripts";
import { escapeRegExp, homeDirectory, type Place, realPath } from "@baton-handoff/core/internal/system";
import { textAt, valueAt } from "@baton-handoff/core/kit";

const promptsSearched = 5;
/** Where discovery finds handoffs outside the store: a team copy, another tool's store, a HANDOFF.md. */
const handoffFile =
  /[/\\](?:(?:handoffs|ce-handoff)[/\\](?:[^/\\]+[/\\])?[^/\\]+|[^/\\]*(?:handoff|continue)[^/\\]*)\.md$/i;

/** A file, folder or URL on a command line. */
export interface PathArgument {
  path: string;
  /** The value of an option, which is written or searched, and not a document to read. */
  option: boolean;
}

/** The user's latest prompts, slash commands included. */
function readPrompts(transcript: string): string[] {
  const prompts: string[] = [];
  for (const record of recordsFromEnd(transcript, ['"promptSource"', "<command-args>"])) {
    const text = textAt(record, "message", "content");
    const typed = /^(typed|sdk)$/.test(textAt(record, "promptSource") ?? "") || text?.startsWith("<command-");
    if (text && typed && valueAt(record, "type") === "user" && prompts.push(text) === promptsSearched) break;
  }
  return prompts;
}

/** Whether the word stands in the text by itself, and not as part of a longer path. */
function mentions(text: string, word: string): boolean {
  return new RegExp(`(?<![^\\s>"'\`(@])${escapeRegExp(word)}[.,;:!?]?(?![^\\s<"'\`)])`).test(text);
}

/**
 * Whether the user typed the place. A choice from a shortlist is not typed, so a Markdown file may also be
 * read if it is named as a handoff, or lies in a folder that they typed.
 */
export function mayOpen(
  { path, option }: PathArgument,
  { cwd, env, transcript }: Place & { transcript: string },
): boolean {
  const isUrl = /^\s*[a-z]{2,}:/i.test(path);
  const real = isUrl ? "" : realPath(resolve(cwd, path));
  const isDocument = !option && real.endsWith(".md");
  if (isDocument && handoffFile.test(real)) return true;

  const spell = (place: string): string[] => [
    place,
    place.replace(homeDirectory(env), "~"),
    relative(cwd, place),
  ];
  const folders = isDocument ? spell(dirname(real)).flatMap((name) => (name ? [name, `${name}/`] : [])) : [];
  const spellings = [path, ...(isUrl ? [] : spell(resolve(cwd, path))), ...folders].filter(Boolean);
  return readPrompts(transcript).some((text) => spellings.some((word) => mentions(text, word)));
}
