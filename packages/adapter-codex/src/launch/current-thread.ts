import { readlinkSync, statSync } from "node:fs";
import type { HostProcesses } from "@baton-handoff/core";
import { tryTranscript } from "@baton-handoff/core/internal/kit/transcripts";
import { entriesOf, runProgram } from "@baton-handoff/core/internal/system";
import { readHeader } from "../sessions/records.js";
import { rolloutAt } from "../sessions/rollouts.js";

async function listOpenFiles(pid: number): Promise<string[]> {
  if (process.platform !== "linux") {
    const place = { cwd: "/", env: { PATH: "/usr/sbin:/usr/bin" } };
    const listed = await runProgram("lsof", ["-p", String(pid), "-Fn", "-nP"], place).catch(() => undefined);
    return listed?.stdout.match(/(?<=^n)\/.*/gm) ?? [];
  }
  return entriesOf(`/proc/${pid}/fd`).flatMap(({ name }) => {
    try {
      return readlinkSync(`/proc/${pid}/fd/${name}`);
    } catch {
      // It was closed meanwhile.
      return [];
    }
  });
}

/**
 * `codex exec` names its thread as it starts. The interface does not, but without the daemon it holds its
 * rollouts open: those of subagents too, and after `/new` also the earlier thread's.
 */
export async function currentThread({ pids, stderr }: HostProcesses): Promise<string | undefined> {
  const named = /^(?:\S{1,5})?session id:\S* ([\w-]+)/m.exec(stderr)?.[1];
  if (named) return named;
  const writtenAt = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  for (const pid of pids) {
    const rollouts = (await listOpenFiles(pid)).flatMap((path) => rolloutAt(path) ?? []);
    for (const { path, threadId } of rollouts.sort((a, b) => writtenAt(b.path) - writtenAt(a.path))) {
      const header = await tryTranscript(path, readHeader);
      if (header && !header.isSubagent) return threadId;
    }
  }
  return undefined;
}
