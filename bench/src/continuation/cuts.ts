import { createHash } from "node:crypto";
import type {
  SessionCall,
  SessionEvent,
  SessionNotice,
  SessionReading,
  Sessions,
} from "../../../packages/core/src/adapter/sessions.js";

/** One thing that a host's reader reported. */
export type Entry =
  SessionEvent | { type: "call"; call: SessionCall } | { type: "notice"; notice: SessionNotice };

export interface Recording {
  entries: Entry[];
  reading: SessionReading;
}

/** A session as a limit would have left it, and what the agent really did in the rest of that turn. */
export interface Cut {
  before: Entry[];
  after: Entry[];
}

const cutsPerSession = 4;
/** In tool calls: before a cut in the session and in its turn, after it in the turn, and between two cuts. */
const least = { session: 20, before: 3, after: 6, apart: 15 };
/** Calls further than this from the cut depend too little on it. */
const horizon = 40;

export async function record(sessions: Sessions, path: string): Promise<Recording> {
  const entries: Entry[] = [];
  const reading = await sessions.read(path, {
    cwd: process.cwd(),
    env: {},
    onEvent: (event) => entries.push(event),
    onCall: (call) => entries.push({ type: "call", call }),
    onNotice: (notice) => entries.push({ type: "notice", notice }),
  });
  return { entries, reading };
}

/** A host whose only session is these entries, stopped at a limit. */
export function replay(entries: readonly Entry[], reading: SessionReading): Sessions {
  return {
    calling: () => undefined,
    list: async () => [],
    detect: async () => true,
    async read(_, { onEvent, onCall, onNotice }) {
      for (const entry of entries) {
        if (entry.type === "call") onCall?.(entry.call);
        else if (entry.type === "notice") onNotice?.(entry.notice);
        else onEvent(entry);
      }
      return { ...reading, ending: "usage-limit" };
    },
  };
}

export function isOwnCall(entry: Entry): entry is Extract<Entry, { type: "call" }> {
  return entry.type === "call" && !entry.call.subagent;
}

function restOfTurn(entries: readonly Entry[], start: number): Entry[] {
  let calls = 0;
  const rest = entries.slice(start);
  const end = rest.findIndex((entry) => entry.type === "user" || (isOwnCall(entry) && ++calls > horizon));
  return end < 0 ? rest : rest.slice(0, end);
}

/** A few points in mid-turn, just after a call's result. The same session and seed give the same points. */
export function chooseCuts({ entries, reading }: Recording, seed: string): Cut[] {
  const candidates: { end: number; calls: number; lot: string }[] = [];
  let [calls, callsBeforeTurn] = [0, 0];
  for (const [index, entry] of entries.entries()) {
    if (entry.type === "user") callsBeforeTurn = calls;
    if (!isOwnCall(entry) || ++calls < least.session || calls - callsBeforeTurn < least.before) continue;
    if (restOfTurn(entries, index + 1).filter(isOwnCall).length < least.after) continue;
    const lot = createHash("sha256").update(`${seed}:${reading.id}:${calls}`).digest("hex");
    candidates.push({ end: index + 1, calls, lot });
  }
  const chosen: typeof candidates = [];
  for (const cut of candidates.sort((a, b) => a.lot.localeCompare(b.lot))) {
    const isApart = chosen.every((other) => Math.abs(other.calls - cut.calls) >= least.apart);
    if (isApart && chosen.length < cutsPerSession) chosen.push(cut);
  }
  return chosen.map(({ end }) => ({ before: entries.slice(0, end), after: restOfTurn(entries, end) }));
}
