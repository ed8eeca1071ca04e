import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { namesIn, readSideFile } from "@baton-handoff/core/kit";

/**
 * Tests whether a running Codex holds a thread, by the lock that its one writer takes. A lock's file outlives a
 * crash, and only Linux lists the locks that are held. Undefined where it cannot be told.
 */
export function openTest(home: string): (threadId: string) => boolean | undefined {
  const folder = join(home, "thread-writer-locks");
  if (!existsSync(folder)) return () => undefined;
  const names = new Set(namesIn(folder));
  return (threadId) => {
    const name = `${threadId}.lock`;
    const lock = names.has(name)
      ? statSync(join(folder, name), { bigint: true, throwIfNoEntry: false })
      : undefined;
    if (!lock) return false;
    return existsSync("/proc/locks") ? readSideFile("/proc/locks").includes(`:${lock.ino} `) : undefined;
  };
}
