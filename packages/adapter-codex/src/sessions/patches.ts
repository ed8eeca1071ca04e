import { sectionEvents } from "@baton-handoff/core/internal/kit/transcripts";
import { asObject, asText, type FileEvent } from "@baton-handoff/core/kit";

/** The files that Codex's own record of a patch names. */
export function changeEvents(changes: unknown): FileEvent[] {
  return Object.entries(asObject(changes)).flatMap(([path, value]): FileEvent[] => {
    const change = asObject(value);
    const added = change.type === "add" ? asText(change.content) : "";
    if (added) return [{ type: "file", action: "created", path, change: { removed: "", added } }];
    return sectionEvents(asText(change.type), path, asText(change.move_path), asText(change.unified_diff));
  });
}

/** The same files, for a patch that was not allowed. */
export function declinedEvents(events: FileEvent[]): FileEvent[] {
  return events.map(({ path }) => ({ type: "file", action: "declined", path }));
}

/** For a shell command that applies a patch: where it does so, relative to where it starts. */
export function patchDirectory(command: string): string | undefined {
  if (!command.includes("*** Begin Patch")) return undefined;
  const opening = /^\s*(?:cd (?:"([^"]*)"|'([^']*)'|(\S+)) *(?:&&|;|\n)\s*)?apply_?patch\b/.exec(command);
  return opening ? (opening[1] ?? opening[2] ?? opening[3] ?? "") : undefined;
}
