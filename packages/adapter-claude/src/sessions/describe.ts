// What the two ends of a transcript say about its session.

import { basename } from "node:path";
import type { SessionInfo } from "@baton-handoff/core";
import {
  findOpeningRecord,
  lastRecordIn,
  lineStart,
  type Transcript,
  timeOf,
} from "@baton-handoff/core/internal/kit/transcripts";
import { requestIn } from "@baton-handoff/core/internal/model";
import { asText, type Json, valueAt } from "@baton-handoff/core/kit";
import { directoryOf } from "./directory.js";
import { type End, endAfter, wrapUpAfter } from "./ending.js";
import { isBookkeeping } from "./links.js";
import { speechOf } from "./speech.js";

/** Once the ending is known, only what stands in the user's role is worth parsing. */
const noPrompt =
  /"role":"assistant"|"tool_use_id"|"type":"(?:tool_result|assistant|progress)"|"message":\{"(?:id|model)"|"attachment":\{"type":"(?!queued_command)/;

/** A resumed session can open with a snapshot or a summary for each earlier turn. */
const maxOpeningRecords = 5000;

export const uuid = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;

export function firstRecord(file: Transcript): Json | undefined {
  return findOpeningRecord(file, (record) => typeof record.cwd === "string", maxOpeningRecords);
}

/** Takes a transcript's records backwards, until it has what a listing shows. */
class Tail {
  end: End | undefined;
  request = "";
  /** The host's own note of the last prompt, which may be cut short. */
  noted = "";
  prompts = 0;
  /** The host says that a person typed the last prompt. */
  isTyped = false;
  /** A schedule or another agent spoke to it. */
  isDriven = false;
  private wrappingUp: boolean | undefined;

  /** Whether the turn's start has been reached, so that no note can change its ending. */
  get isSettled(): boolean {
    return this.wrappingUp !== undefined || this.end?.ending !== "finished";
  }

  take(record: Json): void {
    const speech = speechOf(record);
    this.end ??= endAfter(record, speech);
    this.wrappingUp ??= wrapUpAfter(record);
    if (this.wrappingUp && this.end?.ending === "finished") this.end = { ending: "usage-limit" };
    this.noted ||= requestIn(asText(record.lastPrompt));
    this.isDriven ||= speech?.from === "schedule" || speech?.from === "agent";
    if (speech?.from !== "user") return;
    if (record.type === "user") this.wrappingUp ??= false;
    this.prompts++;
    this.request ||= requestIn(speech.text);
    this.isTyped ||= valueAt(record.origin, "kind") === "human";
  }
}

export interface Description extends SessionInfo {
  /** It only ever saw such commands as /clear and /exit. */
  isIdle?: true;
}

/** Undefined when the session last worked in a directory that fails the test. */
export function describeSession(
  file: Transcript,
  first: Json,
  { isWithin, thorough }: { isWithin?: (cwd: string) => boolean; thorough: boolean },
): Description | undefined {
  const startedIn = asText(first.cwd);
  const tail = new Tail();
  let last: Json | undefined;
  let cwd = startedIn;
  // An editor's plugin and a script both use the SDK. A person gives themselves away by a second prompt.
  const isUnattended = (): boolean => {
    const entrypoint = asText((last ?? first).entrypoint);
    if (entrypoint === "sdk-cli" || entrypoint.includes("github-action")) return true;
    return entrypoint.startsWith("sdk") && !tail.isTyped && tail.prompts < 2;
  };
  const isKnown = (): boolean =>
    tail.request !== "" && tail.isSettled && (last?.entrypoint === "sdk-cli" || !isUnattended());

  for (const line of file.lastLines()) {
    const start = lineStart(line);
    if (isBookkeeping(start) || (last && tail.end && noPrompt.test(start))) continue;
    const record = lastRecordIn(line);
    if (!record || record.isSidechain) continue;
    if (!last && record.cwd) {
      last = record;
      cwd = directoryOf(file, startedIn, asText(record.cwd), thorough);
      if (isWithin?.(cwd) === false) return undefined;
    }
    tail.take(record);
    if (isKnown()) break;
  }
  if (isWithin?.(cwd) === false) return undefined;

  const name = basename(file.path).replace(/\.jsonl(?:\.zst)?$/, "");
  const { gitBranch, sessionId } = last ?? first;
  const isAutomated = tail.isDriven && tail.prompts === 0;
  const session: Description = {
    // The records of a resumed or forked session can carry the id of the one that they were copied from.
    id: uuid.test(name) ? name : asText(sessionId) || name,
    path: file.path,
    cwd: cwd || undefined,
    branch: (gitBranch !== "HEAD" && asText(gitBranch)) || undefined,
    updatedAt: timeOf(last, file),
    headless: isUnattended(),
    ...(tail.end ?? { ending: last ? "finished" : "mid-turn" }),
    lastRequest: tail.request || (isAutomated ? "" : tail.noted) || undefined,
  };
  if (cwd !== startedIn) session.startedIn = startedIn;
  if (isAutomated) session.automated = true;
  if (last && !tail.end) session.isIdle = true;
  return session;
}
