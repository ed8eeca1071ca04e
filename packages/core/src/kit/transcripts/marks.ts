import type {
  ReadOptions,
  SessionEvent,
  SessionInfo,
  SessionNotice,
  SessionQuery,
  SessionReading,
  Sessions,
} from "../../adapter/sessions.js";
import { requestIn, skillCallIn, splitMarks } from "../../model/marks.js";
import { BatonError } from "../../system/index.js";
import { valueAt } from "../json.js";

type Listener = Pick<ReadOptions, "onEvent" | "onNotice">;

const resumeCommand = /\bbaton\S{0,20} resume\b/;

/** Passes a session's events on, with each handoff that Baton delivered as an event of its own. */
export class MarkFilter {
  lastRequest: string | undefined;
  private readonly listener: Listener;
  /** One delivery can leave several records, such as a prompt and the file that it attaches. */
  private readonly justDelivered = new Set<string>();

  constructor(listener: Listener) {
    this.listener = listener;
  }

  event(event: SessionEvent): void {
    if (event.type === "user") this.user(event);
    else if (event.type === "handoff") this.delivered(event.id);
    else if (event.type !== "skill" || !skillCallIn(`/${event.name}`)) this.listener.onEvent(event);
    if (event.type === "agent" && this.justDelivered.size > 0) this.justDelivered.clear();
    if (event.type === "command" && !event.subagent && resumeCommand.test(event.command)) {
      this.context(event.output);
    }
  }

  notice(notice: SessionNotice): void {
    const text = this.context(notice.text).trim();
    if (text) this.listener.onNotice?.({ ...notice, text });
  }

  /** Emits the handoffs in a text, and returns the rest of it. */
  context(text: string): string {
    const { ids, rest } = splitMarks(text);
    for (const id of ids) this.delivered(id);
    return rest;
  }

  private user(event: Extract<SessionEvent, { type: "user" }>): void {
    const words = this.context(event.text).trim();
    // A prompt that only delivers a handoff may attach its file.
    if (!words && (event.text.trim() || !event.attachments?.length)) return;
    // A call of Baton's skill is no request, but the user may state a rule in the same breath.
    const call = skillCallIn(words);
    if (!call && !event.via && words) this.lastRequest = words;
    this.listener.onEvent({ ...event, text: call ? `${call.name} ${call.args}`.trim() : words });
  }

  private delivered(id: string): void {
    if (!this.justDelivered.has(id)) this.listener.onEvent({ type: "handoff", id });
    this.justDelivered.add(id);
  }
}

/** Reads any host's session. Call this and not `sessions.read`: an adapter need not know Baton's marks. */
export async function readSession(
  sessions: Sessions,
  path: string,
  options: ReadOptions,
): Promise<SessionReading> {
  const filter = new MarkFilter(options);
  const reading = await sessions.read(path, {
    ...options,
    onEvent: (event) => filter.event(event),
    onNotice: (notice) => filter.notice(notice),
  });
  return { ...reading, lastRequest: requestIn(reading.lastRequest ?? "") || filter.lastRequest };
}

/** Lists any host's sessions. A delivered handoff, or a call of Baton's skill, is no session's last request. */
export async function listHostSessions(sessions: Sessions, query: SessionQuery): Promise<SessionInfo[]> {
  const listed = await sessions.list(query);
  const isSession = (one: unknown): boolean =>
    ["id", "path", "updatedAt"].every((key) => typeof valueAt(one, key) === "string");
  if (!Array.isArray(listed) || !listed.every(isSession)) {
    throw new BatonError(
      "host",
      "its adapter must give a list of sessions, each with an id, a path and updatedAt as text.",
    );
  }
  return listed.map((session) => ({
    ...session,
    lastRequest: requestIn(session.lastRequest ?? "") || undefined,
  }));
}
