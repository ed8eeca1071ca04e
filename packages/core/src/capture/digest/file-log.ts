import { detach } from "../redactor.js";
import { Recent } from "./recent.js";
import type { EventOf, FileChange, Timed } from "./types.js";

type Change = NonNullable<EventOf<"file">["change"]>;

/** Longer edits, and deeper piles of them, are not followed. */
const maxChange = 4000;
const maxDepth = 8;

/** What the session's tools did to each file. */
export class FileLog {
  readonly changed = new Recent<FileChange>(5000);
  readonly read = new Recent<Timed & { path: string }>(100);
  readonly declined = new Recent<Timed & { path: string }>(20);
  /** The edits that stand, while they are all that has happened to the file. */
  private readonly edits = new Recent<Change[]>(100);

  /** Returns the file as it now stands, when the event changed it. */
  add(
    { action, path: source, change, subagent = false }: EventOf<"file">,
    at: number,
  ): FileChange | undefined {
    const path = detach(source);
    if (action === "read" || action === "declined") {
      if (!subagent || action === "declined") this[action].set(path, { at, path });
      return undefined;
    }
    const earlier = this.changed.get(path);
    const file: FileChange = {
      at,
      path,
      created: earlier?.created ?? action === "created",
      deleted: action === "deleted",
      undone: this.follow(path, earlier ? this.edits.get(path) : [], change),
      bySubagentOnly: subagent && (earlier?.bySubagentOnly ?? true),
    };
    this.changed.set(path, file);
    return file;
  }

  /** Returns whether the change leaves the file as the session found it. */
  private follow(path: string, edits: Change[] | undefined, change: Change | undefined): boolean {
    if (!edits) return false;
    if (!change || change.removed.length + change.added.length > maxChange || edits.length >= maxDepth) {
      this.edits.delete(path);
      return false;
    }
    const { removed, added } = change;
    const opposite = edits.findLastIndex((edit) => edit.added === removed && edit.removed === added);
    if (opposite >= 0 && removed !== added) edits.splice(opposite, 1);
    else edits.push({ removed: detach(removed), added: detach(added) });
    this.edits.set(path, edits);
    return edits.length === 0;
  }
}
