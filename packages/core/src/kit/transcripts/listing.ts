import type { SessionInfo, SessionQuery } from "../../adapter/sessions.js";
import { BatonError } from "../../system/index.js";
import { type Transcript, withTranscript } from "./file.js";
import { mayBeNewest } from "./newest.js";

/** The sessions that `describe` finds in the files, newest first. A file that cannot be read is a warning. */
export async function listTranscripts<Found extends { path: string }>(
  files: readonly Found[],
  describe: (file: Transcript, found: Found) => SessionInfo | undefined | Promise<SessionInfo | undefined>,
  { limit, onProgress, onWarning }: SessionQuery,
): Promise<SessionInfo[]> {
  const sessions: SessionInfo[] = [];
  let index = 0;
  for (const found of limit && files.length > limit ? mayBeNewest(files, limit, sessions) : files) {
    if (++index % 50 === 0) onProgress?.(index / files.length);
    try {
      const session = await withTranscript(found.path, (file) => describe(file, found));
      if (session) sessions.push(session);
    } catch (error) {
      if (!(error instanceof BatonError)) throw error;
      // A host deletes and archives sessions as it runs.
      if (error.code !== "not-found") onWarning?.(error.message);
    }
  }
  return sessions.sort((a, b) => Number(a.updatedAt < b.updatedAt) - Number(a.updatedAt > b.updatedAt));
}
