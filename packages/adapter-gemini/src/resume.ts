// In a terminal, Gemini CLI submits its first prompt while it is still loading the session to resume. If the
// prompt wins, the model gets no history, and the next start deletes the session as damaged.

import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";

/** Attaching a file outlasted the loading with 16 folders, or with a session of 1.2 MB, and not with 80 folders. */
const quick = { folders: 8, bytes: 256 * 1024 };

/** Whether the session and the project's tree are so small that they load before an attached file does. */
export function loadsQuickly(sessionPath: string | undefined, cwd: string): boolean {
  try {
    const folders = [cwd];
    for (const folder of folders) {
      for (const entry of readdirSync(folder, { withFileTypes: true })) {
        if (entry.isDirectory() && entry.name !== ".git") folders.push(join(folder, entry.name));
      }
      if (folders.length > quick.folders) return false;
    }
    return sessionPath !== undefined && statSync(sessionPath).size <= quick.bytes;
  } catch {
    return false;
  }
}
