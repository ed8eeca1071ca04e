// A session file is a log of changes to the model's history. Replaying it as the CLI does would lose
// everything before a compaction, so Baton reads the messages as they were first appended.

import {
  asObject,
  asObjects,
  asText,
  type Json,
  partsOf,
  snapshotIn,
  spokenText,
} from "@baton-handoff/core/kit";
import { isHostText } from "./prompts.js";

/** What a first pass learns: the records to leave out, as ranges of positions. */
export interface Survey {
  skipped: { from: number; to: number }[];
  turnsLeftOut: number;
  /** The subagents that any call names, on a live turn or not. */
  agentIds: Set<string>;
}

/** The messages that a record holds. Some releases write the whole history again, in `$set`. */
export function messagesIn(record: Json): Json[] {
  return record.$set ? asObjects(asObject(record.$set).messages) : [record];
}

export function survey(records: Iterable<Json>): Survey {
  const found: Survey = { skipped: [], turnsLeftOut: 0, agentIds: new Set() };
  const positions = new Map<unknown, number>();
  let prompts: { position: number; text: string }[] = [];
  let lastReply = -1;
  /** Where the copies of the kept tail start, while they are being written. */
  let copiesFrom: number | undefined;
  let position = -1;

  const notePrompt = (id: unknown, text: string, isCopy: boolean): void => {
    // A rewind to the copy of a prompt drops the turn that it was copied from.
    const original = isCopy ? prompts.findLast((prompt) => prompt.text === text) : undefined;
    if (original) positions.set(id, original.position);
    else if (!isCopy) prompts.push({ position, text });
  };

  for (const record of records) {
    position++;
    if (record.$rewindTo) {
      const from = positions.get(record.$rewindTo);
      // The CLI also rewinds by itself, to take back a request that failed before any reply.
      if (from === undefined || lastReply < from || !prompts.some((prompt) => prompt.position === from))
        continue;
      found.skipped.push({ from, to: position });
      found.turnsLeftOut += prompts.filter((prompt) => prompt.position >= from).length;
      prompts = prompts.filter((prompt) => prompt.position < from);
    } else if (record.$patch && copiesFrom !== undefined) {
      found.skipped.push({ from: copiesFrom, to: position });
    }
    // An ordinary message is followed by a `$set`, and the copies only by their `$patch`.
    if (!record.type) copiesFrom = undefined;
    for (const message of messagesIn(record)) {
      for (const { agentId } of asObjects(message.toolCalls)) found.agentIds.add(asText(agentId));
      if (positions.has(message.id)) continue;
      positions.set(message.id, position);
      if (message.type === "gemini" && message === record) lastReply = position;
      const text = message.type === "user" ? spokenText(partsOf(message.content)) : "";
      if (snapshotIn(text)) copiesFrom = message === record ? position + 1 : undefined;
      else if (text && !isHostText(text))
        notePrompt(message.id, text.slice(0, 200), message !== record || copiesFrom !== undefined);
    }
  }
  return found;
}
