import type { SessionInfo } from "@baton-handoff/core";
import {
  asNumber,
  asObject,
  asText,
  asTime,
  failureEnding,
  type Json,
  type RequestFailure,
  textAt,
} from "@baton-handoff/core/kit";

export type Ending = Pick<SessionInfo, "ending" | "resetsAt">;

export interface Failure extends RequestFailure {
  at: number;
}

/** A provider that says "usage limit" means it, however soon the limit resets. */
export function endingOfFailure(failure: Failure): Ending {
  const { message, at, waitMs, isLimit } = failure;
  if (!isLimit && !/usage[ _]?limit/i.test(message)) return failureEnding(failure);
  return { ending: "usage-limit", resetsAt: waitMs ? asTime(at + waitMs) : failureEnding(failure).resetsAt };
}

function retryAfterMs(headers: Json, at: number): number | undefined {
  const after = asText(headers["retry-after"]);
  return (
    Number(headers["retry-after-ms"]) ||
    (/^[\d.]*$/.test(after) ? Number(after) * 1000 : Date.parse(after) - at) ||
    undefined
  );
}

/** An error is `{name, data}` in 1.x and `{type, ...}` in 2.x. */
export function endingOfError(error: Json, at: number): Ending {
  const kind = asText(error.name ?? error.type);
  const details = asObject(error.data ?? error);
  if (kind === "MessageAbortedError" || kind === "aborted") return { ending: "interrupted" };
  if (kind === "ContextOverflowError") return { ending: "context-full" };
  return endingOfFailure({
    message: `${asText(details.message)}\n${textAt(details, "responseBody") ?? textAt(details, "response", "body") ?? ""}`,
    status: asNumber(details.statusCode ?? details.status),
    waitMs: asNumber(details.retryAfterMs) || retryAfterMs(asObject(details.responseHeaders), at),
    isLimit: /^provider\.(?:quota|(?!rate-)[\w-]+-limit)$/.test(kind),
    at,
  });
}
