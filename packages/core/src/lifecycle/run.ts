import { textAt } from "../kit/json.js";
import type { Lifecycle } from "./context.js";
import { logHookFailure } from "./log.js";
import { handleEvent } from "./policy.js";

function parsePayload(input: string): Record<string, unknown> {
  const text = input.trim();
  try {
    if (text.startsWith("{")) return JSON.parse(text);
  } catch {
    // The parser's message would quote the payload, which may hold a secret.
  }
  throw new Error("The payload on stdin is not a JSON object.");
}

/** Turns what a host wrote to a hook into what the hook prints. It never rejects: failures go to the log. */
export async function runHook(input: string, lifecycle: Omit<Lifecycle, "report">): Promise<string> {
  const { host, hooks, env } = lifecycle;
  let where = host;
  const report = (error: unknown): void => logHookFailure(env, where, error);
  try {
    const payload = parsePayload(input);
    where = `${host} ${textAt(payload, "hook_event_name")?.match(/^\w{1,40}$/) ?? "hook"}`;
    const event = hooks.translate(payload, env);
    return event ? hooks.answer(payload, await handleEvent(event, { ...lifecycle, report }), env) : "";
  } catch (error) {
    report(error);
    return "";
  }
}
