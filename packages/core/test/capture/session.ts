import type { SessionEvent, SessionReading, Sessions } from "../../src/adapter/sessions.js";
import { type CaptureInput, captureHandoff, digestSession } from "../../src/capture/index.js";
import { ceFormat } from "../../src/documents/formats/index.js";
import { type Handoff, type Role, textOfRole } from "../../src/model/index.js";

export const place = { cwd: "/work/shop", env: {} };
export const user = (text: string, more = {}): SessionEvent => ({ type: "user", text, ...more });
export const agent = (text: string): SessionEvent => ({ type: "agent", text });
export const edit = (path: string, action = "edited", more = {}) =>
  ({ type: "file", action, path, ...more }) as SessionEvent;
export const run = (command: string, exitCode = 0, output = "", more = {}): SessionEvent => ({
  type: "command",
  command,
  outcome: exitCode === 0 ? "passed" : "failed",
  exitCode,
  output,
  ...more,
});

export const call = (name: string, input: object, output: string, more = {}) => ({
  type: "call",
  name,
  input,
  output,
  outcome: "passed",
  kind: "other",
  ...more,
});
export const notice = (from: string, text: string) => ({ type: "notice", from, text });

/** A host whose only transcript holds these events. */
export function hostWith(events: Iterable<SessionEvent>, reading: Partial<SessionReading> = {}): Sessions {
  return {
    calling: () => undefined,
    list: async () => [],
    detect: async () => true,
    async read(path, { onEvent, onCall, onNotice }) {
      for (const event of events) (({ call: onCall, notice: onNotice })[event.type] ?? onEvent)(event);
      const times = { startedAt: "2026-03-04T10:00:00.000Z", updatedAt: "2026-03-04T11:00:00.000Z" };
      return {
        id: "session-1",
        path,
        cwd: place.cwd,
        ending: "usage-limit",
        headless: false,
        warnings: [],
        ...times,
        ...reading,
      };
    },
  };
}

export const documentOf = (handoff: Handoff) => ceFormat.render(handoff);

type Options = Partial<CaptureInput> & { session?: Partial<SessionReading> };

export async function inputOf(
  events: Iterable<SessionEvent>,
  { session, ...options }: Options = {},
): Promise<CaptureInput> {
  return {
    digest: await digestSession(hostWith(events, session), "/home/me/session.jsonl", place),
    host: { name: "host", label: "The Host" },
    parents: new Map(),
    createdAt: "2026-03-04T12:00:00.000Z",
    budget: 8000,
    measure: (handoff) => documentOf(handoff).length,
    ...options,
  };
}

export async function capture(events: Iterable<SessionEvent>, options: Options = {}) {
  const result = captureHandoff(await inputOf(events, options));
  return {
    ...result,
    text: documentOf(result.handoff),
    role: (role: Role) => textOfRole(result.handoff, role),
  };
}
