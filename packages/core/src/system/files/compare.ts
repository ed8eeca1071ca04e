import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** Whether each file is in the directory, with that content. */
export function holdsFiles(
  directory: string,
  files: readonly { path: string; content: string | Uint8Array }[],
): boolean {
  return files.every(
    ({ path, content }) =>
      existsSync(join(directory, path)) && readFileSync(join(directory, path)).equals(Buffer.from(content)),
  );
}
