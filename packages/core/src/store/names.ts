import { isAscii } from "../system/index.js";
import type { Project } from "../workspace/index.js";

const maxTopicLength = 48;
const fillerWords = new Set(["a", "an", "the", "then", "please"]);
const windowsDevices = /^(con|prn|aux|nul|com\d|lpt\d)$/;

/** A readable file name in the text's own script, which is safe in a path and on a command line. */
export function topicOf(text: string): string {
  const lower = text.normalize("NFC").toLowerCase();
  const words = lower.match(isAscii(lower) ? /[a-z0-9]+/g : /[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? [];
  const [first = "handoff", ...rest] = words.filter((word) => !fillerWords.has(word));
  let topic = [...first].slice(0, maxTopicLength).join("");
  for (const word of rest) {
    if (topic.length + 1 + word.length > maxTopicLength) break;
    topic += `-${word}`;
  }
  return windowsDevices.test(topic) ? `${topic}-handoff` : topic;
}

/** The store folder that all of a repository's worktrees share. */
export function folderOf(project: Project): string {
  if (!project.git) return "general";
  return `${topicOf(project.name)}-${project.rootCommit?.slice(0, 7) ?? "new"}`;
}

/** Whether text has the shape `<topic>` or `<folder>/<topic>`, and so cannot leave a root. */
export function isIdShaped(text: string): boolean {
  return /^[^\s./\\:][^/\\:\0]*(?:\/[^./\\:][^/\\:\0]*)?$/.test(text);
}
