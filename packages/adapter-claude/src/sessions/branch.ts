import type { Json } from "@baton-handoff/core/internal/kit";
import {
  IdIndex,
  lineStart,
  type Transcript,
  visitLines,
} from "@baton-handoff/core/internal/kit/transcripts";
import { linkOf } from "./links.js";
import { isSummary, promptOf, resultsOf } from "./prompts.js";

// In place of a parent's line number:
const root = -1;
const unlinked = -2;
const repeated = -3;

/** Says whether a record belongs to the conversation as it now stands. Ask in the file's order. */
export type LiveTest = (record: Json, line: number) => boolean;

function opensTurn(record: Json): boolean {
  if (record.type !== "user") return promptOf(record) !== "";
  return !record.isMeta && resultsOf(record).length === 0 && !isSummary(record);
}

/** Each line's parent, and the last line of the conversation. The index of ids is let go on return. */
async function readParents(
  file: Transcript,
  onProgress: (share: number) => void,
): Promise<{ parents: Int32Array; leaf: number }> {
  const index = new IdIndex();
  const parents: number[] = [];
  let previous = { line: root, uuid: "" };
  let leaf = root;

  const place = (bytes: Buffer, line: number): number => {
    const link = linkOf(bytes);
    if (!link) return unlinked;
    // A parent that is damaged or missing must not take the earlier history with it.
    const known = link.parent === null || link.parent === previous.uuid ? undefined : index.get(link.parent);
    const parent = link.parent === null ? root : (known ?? previous.line);
    if (!index.add(link.uuid, line)) return repeated;
    previous = { line, uuid: link.uuid };
    // A background job's progress names the turn that started it, however long ago that was.
    if (parent === leaf || !lineStart(bytes).includes('"type":"progress"')) leaf = line;
    return parent;
  };
  await visitLines(file, (bytes, line) => void parents.push(place(bytes, line)), onProgress);
  return { parents: Int32Array.from(parents), leaf };
}

/**
 * A rewind leaves its dead branch in the file, unmarked, so the live one is the chain of parents from the
 * last record. Parallel tool calls hang off that chain too: a side branch is dead only from a prompt on.
 */
export async function findLiveBranch(
  file: Transcript,
  onProgress: (share: number) => void,
): Promise<LiveTest> {
  const { parents, leaf } = await readParents(file, onProgress);
  const live = new Uint8Array(parents.length);
  for (let line = leaf; line >= 0; line = parents[line] as number) live[line] = 1;

  let lastWasLive = true;
  return (record, line) => {
    const parent = parents[line] ?? unlinked;
    if (parent === repeated) return false;
    // Older versions write a subagent's records inline. They share the fate of the turn around them.
    if (parent === unlinked) return lastWasLive;
    if (!live[line] && live[parent] && !opensTurn(record)) live[line] = 1;
    lastWasLive = live[line] === 1;
    return lastWasLive;
  };
}
