import { existsSync } from "node:fs";
import { join } from "node:path";
import { asText, isRunning, type Json, namesIn, parseObject, readSideFile } from "@baton-handoff/core/kit";

function isLive({ pid, procStart }: Json): boolean {
  if (!isRunning(pid)) return false;
  // On Linux, the time at which a process started tells it from a later one with the same id.
  const started = readSideFile(`/proc/${pid}/stat`).split(") ").at(-1)?.split(" ")[19];
  return started === undefined || !/^\d+$/.test(asText(procStart)) || started === procStart;
}

/** The ids of the sessions that a running Claude Code has open. Undefined when none has left a note of that. */
export function openSessions(configFolder: string): Set<string> | undefined {
  const folder = join(configFolder, "sessions");
  const notes = namesIn(folder).filter((name) => /^\d+\.json$/.test(name));
  if (notes.length === 0 && !existsSync(folder)) return undefined;
  const running = notes.map((name) => parseObject(readSideFile(join(folder, name))) ?? {}).filter(isLive);
  return new Set(running.map(({ sessionId }) => asText(sessionId)));
}
