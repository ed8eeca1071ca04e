import type { SessionInfo, SessionQuery } from "../../adapter/sessions.js";
import { requestIn } from "../../model/marks.js";
import { countOf } from "../../system/index.js";
import { withinTest } from "../query.js";
import { addFacts, newerFormatWarning, type SessionFacts } from "../recorder.js";
import { lastRecordIn } from "../transcripts/damage.js";
import type { Transcript } from "../transcripts/file.js";
import { listTranscripts } from "../transcripts/listing.js";
import type { FileContext, JsonlHost, SessionFile } from "./host.js";
import { Outline } from "./outline.js";
import { asJsonl, findHeader, idFromName, timeIn } from "./records.js";

interface Tail extends Partial<Pick<SessionInfo, "updatedAt" | "lastRequest">> {
  end?: Outline["end"];
  facts: SessionFacts;
  hasUnknown: boolean;
}

/** Reads a file backwards, as far as its last request. */
function readTail(host: JsonlHost, file: Transcript, context: FileContext): Tail {
  const tail: Tail = { facts: {}, hasUnknown: false };
  /** In a tree of turns, the id of the next record on the way to the root. */
  let wanted: string | null | undefined;
  for (const line of file.lastLines()) {
    if (tail.end && host.promptMarker && !line.includes(host.promptMarker)) {
      wanted = undefined;
      continue;
    }
    const record = lastRecordIn(line);
    if (!record) {
      wanted = undefined;
      continue;
    }
    tail.updatedAt ??= timeIn(host, record);
    const link = host.link?.(record);
    if (link && wanted !== undefined && link.id !== wanted) continue;
    if (link) wanted = link.parent;
    const outline = new Outline();
    host.take(record, outline, context);
    tail.end ??= outline.end;
    tail.facts = addFacts(outline.facts, tail.facts);
    tail.hasUnknown ||= outline.isUnknown;
    tail.lastRequest = outline.prompts.map(requestIn).findLast(Boolean);
    if (tail.lastRequest) break;
  }
  return tail;
}

export async function listJsonl(host: JsonlHost, query: SessionQuery): Promise<SessionInfo[]> {
  const isWithin = withinTest(query);
  const isWanted = (id: string): boolean => id.startsWith(query.id ?? "");
  const place = { cwd: query.cwd, env: query.env };
  const unreadable: string[] = [];

  const describe = (opened: Transcript, found: SessionFile): SessionInfo | undefined => {
    const { path } = found;
    const context = { ...place, path };
    const file = asJsonl(host, opened);
    const header = findHeader(host, file, context);
    if (!header && file.size > 0) unreadable.push(path);
    if (!header || header.subagent) return undefined;
    const { id = found.id ?? idFromName(path), cwd = found.cwd, subagent: _, newerFormat, ...facts } = header;
    if (!isWanted(id) || (!host.moves && !isWithin(cwd))) return undefined;
    const { end, lastRequest, updatedAt, facts: latest, hasUnknown } = readTail(host, file, context);
    if (!isWithin(latest.cwd ?? cwd)) return undefined;
    if (newerFormat || (!end && hasUnknown)) unreadable.push(path);
    // A session in which nothing was asked has nothing to hand off.
    if (!end && query.id === undefined) return undefined;
    const session: SessionInfo = {
      id,
      path,
      cwd,
      headless: false,
      updatedAt: updatedAt ?? file.modifiedAt.toISOString(),
      ...(end ?? { ending: "finished" }),
      lastRequest,
    };
    addFacts(addFacts(session, facts), latest);
    if (cwd && session.cwd !== cwd) session.startedIn = cwd;
    return addFacts(session, host.complete?.(session, place) ?? {});
  };

  const files = Array.from(
    host.files(query),
    (file): SessionFile => (typeof file === "string" ? { path: file } : file),
  ).filter(
    ({ id, cwd }) => (id === undefined || isWanted(id)) && (cwd === undefined || host.moves || isWithin(cwd)),
  );
  const sessions = await listTranscripts(files, describe, query);
  if (unreadable.length > 0) {
    const count = countOf(unreadable.length, `${host.label} session`);
    query.onWarning?.(
      `Baton does not know the format of ${count}, such as ${unreadable[0]}. ${newerFormatWarning(host.label)}`,
    );
  }
  return sessions;
}
