import { existsSync } from "node:fs";
import { basename, join, resolve, sep } from "node:path";
import type { SessionInfo, SessionQuery } from "@baton-handoff/core";
import {
  findOpeningRecord,
  listTranscripts,
  notATranscript,
  type Transcript,
} from "@baton-handoff/core/internal/kit/transcripts";
import { namesIn, withinTest } from "@baton-handoff/core/kit";
import { configDirectory } from "../settings/index.js";
import { describeSession, firstRecord, uuid } from "./describe.js";
import { openSessions } from "./open.js";

/** A session stays filed under the directory that it began in, so every project's folder is looked at. */
function* transcriptPaths(projects: string, query: SessionQuery): Generator<string> {
  const { id = "" } = query;
  for (const project of namesIn(projects, query)) {
    const folder = projects + sep + project;
    if (uuid.test(id)) {
      yield* [`${folder}${sep}${id}.jsonl`].filter(existsSync);
      continue;
    }
    for (const name of namesIn(folder, query)) {
      if (name.endsWith(".jsonl") && name.startsWith(id) && !name.startsWith("agent-"))
        yield folder + sep + name;
    }
  }
}

export async function listSessions(query: SessionQuery): Promise<SessionInfo[]> {
  const config = resolve(query.cwd, configDirectory(query.env));
  const isWithin = withinTest(query);
  const open = openSessions(config);
  const describe = (file: Transcript): SessionInfo | undefined => {
    const first = firstRecord(file);
    if (!first && !findOpeningRecord(file, () => true) && file.size > 0)
      throw notATranscript(file, "Claude Code");
    if (!first || first.isSidechain) return undefined;
    const described = describeSession(file, first, { isWithin, thorough: false });
    if (!described) return undefined;
    const { isIdle, ...session } = described;
    if (open) session.open = open.has(session.id);
    return isIdle && query.id === undefined ? undefined : session;
  };
  const files = Array.from(transcriptPaths(join(config, "projects"), query), (path) => ({ path }));
  // A session that moved may have left an older copy of its file behind.
  const seen = new Set<string>();
  const copies = files.length - new Set(files.map(({ path }) => basename(path))).size;
  const limit = query.limit && query.limit + copies;
  const sessions = await listTranscripts(files, describe, { ...query, limit });
  return sessions.filter(({ id }) => !seen.has(id) && seen.add(id));
}
