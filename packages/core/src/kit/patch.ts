// The patch format that OpenAI's models write in any host: `*** Begin Patch`, then a section for each file.
import { posix, win32 } from "node:path";
import type { SessionEvent } from "../adapter/sessions.js";

/** A file that was read or changed. */
export type FileEvent = Extract<SessionEvent, { type: "file" }>;

/** The path as seen from `directory`, which may be empty. A transcript may come from another platform. */
export function pathFrom(directory: string, path: string): string {
  if (!directory || !path || win32.isAbsolute(path)) return path;
  return (directory.includes("\\") ? win32 : posix).join(directory, path);
}

function changeIn(diff: string): FileEvent["change"] {
  const lines = (marked: RegExp): string =>
    (diff.match(marked) ?? []).map((line) => `${line.slice(1)}\n`).join("");
  return diff ? { removed: lines(/^-.*/gm), added: lines(/^\+.*/gm) } : undefined;
}

/** What one section does. `change` is `add`, `delete` or `update`. */
export function sectionEvents(change: string, path: string, movedTo: string, diff: string): FileEvent[] {
  if (change === "add") return [{ type: "file", action: "created", path, change: changeIn(diff) }];
  if (change !== "delete" && !movedTo)
    return [{ type: "file", action: "edited", path, change: changeIn(diff) }];
  const deleted: FileEvent = { type: "file", action: "deleted", path };
  return movedTo ? [deleted, { type: "file", action: "created", path: movedTo }] : [deleted];
}

/** The files that a `*** Begin Patch` text changes when it is applied in `directory`. */
export function patchEvents(patch: string, directory = ""): FileEvent[] {
  const headers = /^\*\*\* (Add|Update|Delete) File: (.+)(?:\r?\n\*\*\* Move to: (.+))?/gm;
  const sections = [...patch.matchAll(headers)];
  return sections.flatMap((section, place) => {
    const [, change = "", path = "", movedTo = ""] = section;
    return sectionEvents(
      change.toLowerCase(),
      pathFrom(directory, path.trim()),
      pathFrom(directory, movedTo.trim()),
      patch.slice(section.index, sections[place + 1]?.index),
    );
  });
}
