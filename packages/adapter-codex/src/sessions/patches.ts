import { posix, win32 } from "node:path";
import type { SessionEvent } from "@baton-handoff/core";
import { asObject, asText } from "@baton-handoff/core/internal/transcript";

type FileEvent = Extract<SessionEvent, { type: "file" }>;

function* fileEvents(change: string, path: string, movedTo: string): Generator<FileEvent> {
  if (change === "add") yield { type: "file", action: "created", path };
  else yield { type: "file", action: change === "delete" || movedTo ? "deleted" : "edited", path };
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
  for (const [, change = "", path = "", movedTo = ""] of patch.matchAll(headers)) {
    yield* fileEvents(
      change.toLowerCase(),
      pathFrom(directory, path.trim()),
      pathFrom(directory, movedTo.trim()),
    );
  }
}

/** The same, from Codex's own record of the changes. */
export function* changeEvents(changes: unknown): Generator<FileEvent> {
  for (const [path, value] of Object.entries(asObject(changes))) {
    const change = asObject(value);
    yield* fileEvents(asText(change.type), path, asText(change.move_path));
  }
}

/** For a shell command that applies a patch: where it does so, relative to where it starts. */
export function patchDirectory(command: string): string | undefined {
  if (!command.includes("*** Begin Patch")) return undefined;
  const opening = /^\s*(?:cd (?:"([^"]*)"|'([^']*)'|(\S+)) *(?:&&|;|\n)\s*)?apply_?patch\b/.exec(command);
  return opening ? (opening[1] ?? opening[2] ?? opening[3] ?? "") : undefined;
}
