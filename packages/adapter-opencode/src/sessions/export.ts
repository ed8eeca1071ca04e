import { closeSync, openSync, readFileSync, readSync, statSync } from "node:fs";
import { BatonError, type ReadOptions, type SessionReading } from "@baton-handoff/core";
import {
  asObject,
  asObjects,
  asText,
  asTime,
  createRecorder,
  parseObject,
  textAt,
  valueAt,
} from "@baton-handoff/core/kit";
import { Conversation } from "./conversation.js";
import { forbidsQuestions } from "./database.js";
import { tools } from "./tools.js";

const maxBytes = 256 * 2 ** 20;
/** The line that 1.x prints first is often saved with the rest. */
const opening = /^\s*(?:Exporting session: \S+?\s*)?(?=\{\s*"(?:info|messages)"\s*:)/;

/** Whether the file holds what `opencode export` prints, whole or not. */
export function isExport(path: string): boolean {
  const bytes = Buffer.alloc(16_384);
  let file: number | undefined;
  try {
    file = openSync(path, "r");
    const head = new TextDecoder().decode(bytes.subarray(0, readSync(file, bytes)));
    return opening.test(head) && /"(?:id|sessionID)"\s*:\s*"(?:ses|msg)_/.test(head);
  } catch {
    return false;
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

export function readExport(path: string, options: ReadOptions): SessionReading {
  const { size, mtime } = statSync(path);
  if (size > maxBytes) {
    throw new BatonError(
      "too-large",
      `${path} is over 256 MiB, the limit for an export. Name the session by its id instead.`,
    );
  }
  const exported = parseObject(new TextDecoder().decode(readFileSync(path)).replace(opening, ""));
  if (!exported) {
    const fix =
      "OpenCode cuts an export off in a pipe, so send it straight to a file: opencode export ID > FILE";
    throw new BatonError("invalid-json", `${path} is an OpenCode export that is cut off or damaged. ${fix}`);
  }
  const info = asObject(exported.info);
  const id = asText(info.id);
  const to = createRecorder({ label: "OpenCode", tools }, options);
  const isUnseen = valueAt(info, "time", "idle") && !valueAt(info, "time", "viewed");
  const headless = Boolean(isUnseen) || forbidsQuestions(JSON.stringify(info.permission ?? []));
  to.describe({ cwd: textAt(info, "directory") ?? textAt(info, "location", "directory"), headless });
  if (info.parentID) to.warn("This is a subagent's session: its task came from another agent.");
  if (!Array.isArray(exported.messages)) to.unknown("export");
  const session = {
    id,
    headless,
    revertedFrom: textAt(info, "revert", "messageID"),
    subpath: textAt(info, "subpath"),
  };
  new Conversation(session, to).read(asObjects(exported.messages));
  const startedAt = asTime(valueAt(info, "time", "created"));
  const updatedAt = asTime(valueAt(info, "time", "updated")) ?? mtime.toISOString();
  return { id, path, headless: false, startedAt, updatedAt, ...to.finish() };
}
