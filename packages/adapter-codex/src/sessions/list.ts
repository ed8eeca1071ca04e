import type { SessionEnding, SessionInfo, SessionQuery } from "@baton-handoff/core";
import { asNumber, contentText, type Json, parseObject, withinTest } from "@baton-handoff/core/internal/kit";
import {
  findOpeningRecord,
  lineStart,
  listTranscripts,
  type Transcript,
  timeOf,
  tryTranscript,
} from "@baton-handoff/core/internal/kit/transcripts";
import { requestIn } from "@baton-handoff/core/internal/model";
import { directoryIn } from "./conversation.js";
import { endingAfter } from "./ending.js";
import { mayShapeTurns, promptOf } from "./prompts.js";
import { entryOf, isNoise, kindAt, readHeader } from "./records.js";
import { allRollouts, currentRollouts, type Rollout } from "./rollouts.js";

interface Tail {
  last?: Json;
  ending?: SessionEnding;
  lastRequest?: string;
}

function readTail(file: Transcript, end?: number): Tail {
  const tail: Tail = {};
  let rolledBack = 0;
  let dropped = "";
  for (const line of file.lastLines(end)) {
    const start = lineStart(line);
    const kind = kindAt(start);
    if (isNoise(kind) || (tail.ending && !mayShapeTurns(kind, start))) continue;
    const record = parseObject(line);
    if (!record) continue;
    tail.last ??= record;
    const entry = entryOf(record);
    const prompt = promptOf(entry);
    if (entry.kind === "thread_rolled_back") rolledBack += asNumber(entry.body.num_turns) ?? 0;
    // A dropped prompt is met twice: as an event, and then as the model's message.
    if (prompt && !entry.shown && prompt === dropped) continue;
    if (rolledBack > 0) {
      if (prompt) rolledBack--;
      dropped = entry.shown ? prompt : "";
      continue;
    }
    tail.ending ??= endingAfter(entry);
    tail.lastRequest = requestIn(prompt) || undefined;
    if (tail.lastRequest) break;
  }
  return tail;
}

function environmentDirectory(file: Transcript): string | undefined {
  const directoryOf = (record: Json = {}): string | undefined =>
    directoryIn(contentText(entryOf(record).body.content));
  return directoryOf(findOpeningRecord(file, (record) => directoryOf(record) !== undefined));
}

export async function listSessions(query: SessionQuery): Promise<SessionInfo[]> {
  const rollouts = allRollouts(query);
  const pathsById = new Map(rollouts.map(({ rolloutId, path }) => [rolloutId, path]));
  const isWithin = withinTest(query);

  const describe = async (file: Transcript, { threadId }: Rollout): Promise<SessionInfo | undefined> => {
    const header = readHeader(file);
    if (!header || header.isSubagent) return undefined;
    const { base, branch, commit, headless } = header;
    const cwd = header.cwd ?? environmentDirectory(file);
    if (!isWithin(cwd)) return undefined;
    const tail = readTail(file);
    // A fork or a revert that has had no turn yet stands where its base did.
    const basePath = base && !tail.ending ? pathsById.get(base.id) : undefined;
    const { ending, lastRequest } =
      (basePath && (await tryTranscript(basePath, (from) => readTail(from, base?.endByte)))) || tail;
    // A thread that was only seeded has nothing to hand off.
    if (tail.last && !ending && query.id === undefined) return undefined;
    const updatedAt = timeOf(tail.last, file);
    return {
      id: header.id || threadId,
      path: file.path,
      cwd,
      branch,
      commit,
      updatedAt,
      ending: ending ?? "finished",
      headless,
      lastRequest,
    };
  };

  const current = [...currentRollouts(rollouts).values()];
  const wanted = current.filter(({ threadId }) => threadId.startsWith(query.id ?? ""));
  return listTranscripts(wanted, describe, query);
}
