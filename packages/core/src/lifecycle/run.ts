import type { HookEvent } from "../adapter/index.js";
import { textAt } from "../kit/json.js";
import { type Lifecycle, openEventContext } from "./context.js";
import { prepareLimitNotice } from "./limits.js";
import { handleEvent } from "./policy.js";

type HookSetup = Omit<Lifecycle, "report">;

function parsePayload(input: string): Record<string, unknown> {
  const text = input.trim();
  try {
    if (text.startsWith("{")) return JSON.parse(text);
  } catch {
    // The parser's message would quote the payload, which may hold a secret.
  }
  throw new Error("The payload on stdin is not a JSON object.");
}

/** Reads the payload and gives its event to `respond`. It never rejects: failures go to the log. */
async function withEvent(
  input: string,
  setup: HookSetup,
  respond: (event: HookEvent, lifecycle: Lifecycle, payload: Record<string, unknown>) => Promise<string>,
): Promise<string> {
  const failures: unknown[] = [];
  const report = (error: unknown): void => void failures.push(error);
  let where = setup.host;
  try {
    const payload = parsePayload(input);
    where += ` ${textAt(payload, "hook_event_name")?.match(/^\w{1,40}$/) ?? "hook"}`;
    const event = setup.hooks.translate(payload, setup.env);
    return event ? await respond(event, { ...setup, report }, payload) : "";
  } catch (error) {
    report(error);
    return "";
  } finally {
    for (const failure of failures) await setup.work.logFailure(where, failure);
  }
}

/** Turns what a host wrote to a hook into what the hook prints. */
export function runHook(input: string, setup: HookSetup): Promise<string> {
  return withEvent(input, setup, async (event, lifecycle, payload) =>
    setup.hooks.answer(payload, await handleEvent(event, lifecycle), setup.env),
  );
}

/** The second hook of a failure: the host's wake signal when the user should be told of a limit, or else nothing. */
export function runWakeHook(input: string, setup: HookSetup): Promise<string> {
  return withEvent(input, setup, async (event, lifecycle) =>
    (await prepareLimitNotice(openEventContext(event, lifecycle))) ? (setup.hooks.wakeSignal ?? "") : "",
  );
}
