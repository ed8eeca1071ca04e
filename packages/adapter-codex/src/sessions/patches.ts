import { posix, win32 } from "node:path";
import type { SessionEvent } from "@baton-handoff/core";
import { asObject, asText } from "@baton-handoff/core/internal/kit";

type FileEvent = Extract<SessionEvent, { type: "file" }>;

function changeIn(diff: string): FileEvent["change"] {
  const lines = (marked: RegExp): string =>
    (diff.match(marked) ?? []).map((line) => `${line.slice(1)}\n`).join("");
  return diff ? { removed: lines(/^-.*/gm), added: lines(/^\+.*/gm) } : undefined;
}

function* fileEvents(change: string, path: string, movedTo: string, diff: string): Generator<FileEvent> {
  if (change === "add") yield { type: "file", action: "created", path };
  else if (change === "delete" || movedTo) yield { type: "file", action: "deleted", path };
  else yield { type: "file", action: "edited", path, change: changeIn(diff) };
  if (movedTo) yield { type: "file", action: "created", path: movedTo };
}

/** The path as seen from `directory`. A rollout may come from another platform. */
export function pathFrom(directory: string, path: string): string {
  if (!directory || !path || win32.isAbsolute(path)) return path;
  return (directory.includes("\\") ? win32 : posix).join(directory, path);
}

/** The files that a patch changes when it is applied in `directory`. */
export function* patchEvents(patch: string, directory: string): Generator<FileEvent> {
  const headers = /^\*\*\* (Add|Update|Delete) File: (.+)(?:\r?\n\*\*\* Move to: (.+))?/gm;
  const sections = [...patch.matchAll(headers)];
  for (const [place, section] of sections.entries()) {
    const [, change = "", path = "", movedTo = ""] = section;
    yield* fileEvents(
      change.toLowerCase(),
      pathFrom(directory, path.trim()),
      pathFrom(directory, movedTo.trim()),
      patch.slice(section.index, sections[place + 1]?.index),
    );
  }
}

/** The same, from Codex's own record of the changes. */
export function* changeEvents(changes: unknown): Generator<FileEvent> {
  for (const [path, value] of Object.entries(asObject(changes))) {
    const change = asObject(value);
    yield* fileEvents(asText(change.type), path, asText(change.move_path), asText(change.unified_diff));
  }
}

/** The same files, for a patch that was not allowed. */
export function* declinedEvents(events: Iterable<FileEvent>): Generator<FileEvent> {
  for (const { path } of events) yield { type: "file", action: "declined", path };
}

/** For a shell command that applies a patch: where it does so, relative to where it starts. */
export function patchDirectory(command: string): string | undefined {
  if (!command.includes("*** Begin Patch")) return undefined;
  const opening = /^\s*(?:cd (?:"([^"]*)"|'([^']*)'|(\S+)) *(?:&&|;|\n)\s*)?apply_?patch\b/.exec(command);
  return opening ? (opening[1] ?? opening[2] ?? opening[3] ?? "") : undefined;
}
