import type { SessionInfo, SessionQuery } from "@baton-handoff/core";
import {
  addFacts,
  listTranscripts,
  notATranscript,
  type Transcript,
  tryTranscript,
} from "@baton-handoff/core/internal/kit/transcripts";
import { withinTest } from "@baton-handoff/core/kit";
import { codexHome } from "../home.js";
import { describeThread, Tail } from "./describe.js";
import { openTest } from "./open.js";
import { readHeader } from "./records.js";
import { currentRollouts, findRollouts, type Rollout } from "./rollouts.js";

/** A thread that began elsewhere may have moved here. Only its end tells, and an old one's is not read. */
const maxAgeOfMovedMs = 30 * 86_400_000;

export async function listSessions(query: SessionQuery): Promise<SessionInfo[]> {
  const home = codexHome(query.env);
  const isWithin = withinTest(query);
  const isOpen = openTest(home);
  let all: Rollout[] | undefined;

  /** A fork or a revert that has had no turn yet stands where its base did. */
  const tailOfBase = async (id: string, endByte: number | undefined): Promise<Tail | undefined> => {
    all ??= findRollouts(home);
    const path = all.find(({ rolloutId }) => rolloutId === id)?.path;
    return path ? tryTranscript(path, (base) => new Tail(base, endByte)) : undefined;
  };

  const describe = async (file: Transcript, { threadId }: Rollout): Promise<SessionInfo | undefined> => {
    const header = readHeader(file);
    if (!header && file.size > 0) throw notATranscript(file, "Codex");
    if (!header || header.isSubagent) return undefined;
    const isOld = Date.now() - file.modifiedAt.getTime() > maxAgeOfMovedMs;
    if (isOld && header.cwd && !isWithin(header.cwd)) return undefined;
    const own = new Tail(file);
    const tail =
      (header.base && !own.ending && (await tailOfBase(header.base.id, header.base.endByte))) || own;
    // A thread that was only seeded has nothing to hand off.
    if (own.last && !tail.ending && query.id === undefined) return undefined;
    tail.last = own.last;
    tail.cwd = own.cwd;
    const session = { id: header.id || threadId, ...describeThread(file, header, tail) };
    return isWithin(session.cwd) ? addFacts<SessionInfo>(session, { open: isOpen(session.id) }) : undefined;
  };

  return listTranscripts([...currentRollouts(findRollouts(home, query)).values()], describe, query);
}
