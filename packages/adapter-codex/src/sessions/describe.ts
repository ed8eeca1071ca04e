// What the two ends of a rollout say about its thread.

import type { SessionEnding, SessionInfo } from "@baton-handoff/core";
import {
  addFacts,
  findOpeningRecord,
  lastRecordIn,
  lineStart,
  resetTimeIn,
  type Transcript,
  timeOf,
} from "@baton-handoff/core/internal/kit/transcripts";
import { requestIn } from "@baton-handoff/core/internal/model";
import { realPath } from "@baton-handoff/core/internal/system";
import { asNumber, asText, asTime, contentText, type Json, tagText, textAt } from "@baton-handoff/core/kit";
import { endingAfter, failureIn, resetOfWindows } from "./ending.js";
import { mayShapeTurns, promptIn, speechOf } from "./prompts.js";
import { type Entry, entryOf, type Header, isNoise, kindAt } from "./records.js";

/** How far before the last request to look for the directory of its turn. */
const maxLinesToContext = 300;

/** Takes a rollout's entries backwards, until it has what a listing shows. */
export class Tail {
  last: Json | undefined;
  ending: SessionEnding | undefined;
  lastRequest: string | undefined;
  cwd: string | undefined;
  hasPrompt = false;
  /** A schedule or another agent spoke to it. */
  isDriven = false;
  private resetInMessage: string | undefined;
  private resetInWindows: string | undefined;
  /** How many more counts of tokens may say when the limit resets. There is one for each bucket of a quota. */
  private countsWanted = 0;
  private rolledBack = 0;
  private dropped = "";

  constructor(file: Transcript, end?: number) {
    let linesLeft = maxLinesToContext;
    for (const line of file.lastLines(end)) {
      const start = lineStart(line);
      const record = this.needs(kindAt(start), start) ? lastRecordIn(line) : undefined;
      if (record) this.take(entryOf(record));
      if (this.lastRequest && (this.cwd || --linesLeft === 0)) break;
    }
  }

  get resetsAt(): string | undefined {
    return this.resetInWindows ?? this.resetInMessage;
  }

  private needs(kind: string, start: string): boolean {
    if (kind === "token_count") return this.countsWanted > 0;
    if (kind === "turn_context") return this.cwd === undefined;
    if (kind === "") return true;
    return !this.lastRequest && !isNoise(kind) && (!this.ending || mayShapeTurns(kind, start));
  }

  private take(entry: Entry): void {
    const { kind, body, record } = entry;
    this.last ??= record;
    if (kind === "turn_context") this.cwd ??= textAt(body, "cwd");
    if (kind === "token_count" && this.countsWanted-- > 0) this.resetInWindows ??= resetOfWindows(entry);
    if (kind === "thread_rolled_back") this.rolledBack += asNumber(body.num_turns) ?? 0;
    if (this.lastRequest) return;
    const speech = speechOf(entry);
    // A dropped prompt is met twice: as an event, and then as the model's message.
    if (speech && !entry.shown && speech.text === this.dropped) return;
    if (this.rolledBack > 0) {
      if (speech) this.rolledBack--;
      this.dropped = entry.shown ? (speech?.text ?? "") : "";
      return;
    }
    if (!this.ending) this.takeEnding(entry, endingAfter(entry, speech));
    this.hasPrompt ||= speech?.from === "user";
    this.isDriven ||= speech?.from === "schedule" || speech?.from === "agent";
    this.lastRequest = requestIn(promptIn(speech)) || undefined;
  }

  private takeEnding(entry: Entry, ending: SessionEnding | undefined): void {
    this.ending = ending;
    if (ending !== "usage-limit") return;
    this.resetInMessage = resetTimeIn(asText(failureIn(entry)?.message), asTime(entry.record.timestamp));
    this.countsWanted = 3;
  }
}

/** The oldest layout names the session's directory only in the environment message. */
function environmentDirectory(file: Transcript): string | undefined {
  const directoryOf = (record: Json = {}): string | undefined => {
    const text = contentText(entryOf(record).body.content);
    return tagText(text, "cwd") || /^Current working directory: (.+)$/m.exec(text)?.[1];
  };
  return directoryOf(findOpeningRecord(file, (record) => directoryOf(record) !== undefined));
}

export function describeThread(file: Transcript, header: Header, tail: Tail): Omit<SessionInfo, "id"> {
  const startedIn = header.cwd ?? environmentDirectory(file);
  const cwd = tail.cwd ?? startedIn;
  const session: Omit<SessionInfo, "id"> = {
    path: file.path,
    cwd,
    updatedAt: timeOf(tail.last, file),
    ending: tail.ending ?? "finished",
    headless: header.headless,
    lastRequest: tail.lastRequest,
  };
  // The branch and the commit are recorded once, where the thread began.
  const hasMoved =
    startedIn !== undefined && cwd !== startedIn && realPath(cwd ?? "") !== realPath(startedIn);
  return addFacts(session, {
    ...(hasMoved ? { startedIn } : { branch: header.branch, commit: header.commit }),
    resetsAt: tail.resetsAt,
    automated: header.automated || (tail.isDriven && !tail.hasPrompt) || undefined,
  });
}
