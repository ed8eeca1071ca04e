import { join, resolve, sep } from "node:path";
import type { SessionEnding, SessionInfo, SessionQuery } from "@baton-handoff/core";
import { asText, type Json, parseObject, withinTest } from "@baton-handoff/core/internal/kit";
import {
  findOpeningRecord,
  lineStart,
  listTranscripts,
  type Transcript,
} from "@baton-handoff/core/internal/kit/transcripts";
import { requestIn } from "@baton-handoff/core/internal/model";
import { entriesOf } from "@baton-handoff/core/internal/system";
import { configDirectory } from "../settings/index.js";
import { describeSession, directoryOf, endingAfter } from "./facts.js";
import { isBookkeeping } from "./links.js";
import { promptOf } from "./prompts.js";

/** Once the ending is known, only a prompt is worth parsing. */
const noPrompt =
  /"role":"assistant"|"tool_use_id"|"type":"(?:tool_result|assistant|progress)"|"message":\{"(?:id|model)"/;

/** A resumed session can open with a snapshot or a summary for each earlier turn. */
const maxOpeningRecords = 5000;

function* transcriptPaths({ cwd, env, id = "" }: SessionQuery): Generator<string> {
  const projects = resolve(cwd, configDirectory(env), "projects");
  for (const project of entriesOf(projects)) {
    const folder = join(projects, project.name);
    for (const { name } of entriesOf(folder)) {
      if (name.endsWith(".jsonl") && name.startsWith(id) && !name.startsWith("agent-"))
        yield folder + sep + name;
    }
  }
}

function describe(
  file: Transcript,
  isWithin: (cwd?: string) => boolean,
  keepIdle: boolean,
): SessionInfo | undefined {
  const first = findOpeningRecord(file, (record) => typeof record.cwd === "string", maxOpeningRecords);
  if (!first || first.isSidechain) return undefined;
  let last: Json | undefined;
  let ending: SessionEnding | undefined;
  let lastRequest = "";
  let noted = "";
  for (const line of file.lastLines()) {
    const start = lineStart(line);
    if (isBookkeeping(start) || (ending && noPrompt.test(start))) continue;
    const record = parseObject(line);
    if (!record || record.isSidechain) continue;
    if (!last && record.cwd) {
      last = record;
      if (!isWithin(directoryOf(file.path, first, last))) return undefined;
    }
    ending ??= endingAfter(record);
    noted ||= requestIn(asText(record.lastPrompt));
    lastRequest = requestIn(promptOf(record));
    if (lastRequest) break;
  }
  // A session that only ever saw /clear or /exit has nothing to hand off.
  if (last ? !ending && !keepIdle : !isWithin(asText(first.cwd))) return undefined;
  const session = describeSession(file, first, last ?? { ...first, timestamp: undefined });
  return Object.assign(session, {
    ending: ending ?? (last ? "finished" : "mid-turn"),
    lastRequest: lastRequest || noted || undefined,
  });
}

export async function listSessions(query: SessionQuery): Promise<SessionInfo[]> {
  const isWithin = withinTest(query);
  const files = Array.from(transcriptPaths(query), (path) => ({ path }));
  return listTranscripts(files, (file) => describe(file, isWithin, query.id !== undefined), query);
}
