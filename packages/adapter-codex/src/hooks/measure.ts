import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { ContextUse, Env, MeasureQuery } from "@baton-handoff/core";
import { recordsFromEnd } from "@baton-handoff/core/internal/kit/transcripts";
import { type Json, numberAt, textAt, valueAt } from "@baton-handoff/core/kit";
import { codexHome } from "../home.js";

const markers = ['"token_count"', '"token_usage_record"', '"task_started"', '"compacted"'];
/** Codex compacts at 90% of the model's window, and reports 95% of it as the window. */
const compactShare = 0.9 / 0.95;

/** The bucket of the default models. Others, such as a fast model's, are recorded in turn with it. */
const mainBucket = "codex";
/** How many counts to read back. An API key has no limits at all, which a few counts show. */
const maxQuotaRecords = { withLimits: 20, withNone: 3 };
/** Every answer brings a count, so a hook need not search far for those before the last. */
const maxEarlierBytes = 2 ** 18;

type Quota = NonNullable<ContextUse["quota"]>;

/** The short and the weekly limit of one bucket, unless they have been reset since or cannot strike. */
function quotasOf(limits: unknown): Quota[] {
  if (valueAt(limits, "credits", "unlimited") === true) return [];
  return ["primary", "secondary"].flatMap((name) => {
    const usedPercent = numberAt(limits, name, "used_percent");
    const reset = new Date((numberAt(limits, name, "resets_at") ?? Number.NaN) * 1000);
    if (usedPercent === undefined || reset.getTime() < Date.now()) return [];
    return [{ usedPercent, resetsAt: reset.toJSON() ?? undefined }];
  });
}

function* countsIn(transcript: string, maxBytes?: number): Generator<Json> {
  for (const record of recordsFromEnd(transcript, ['"token_count"'], maxBytes)) {
    if (valueAt(record, "payload", "type") === "token_count") yield record;
  }
}

/** The fullest limit in the latest record of each bucket, back to that of the main one. */
function readQuota(transcript: string): Quota | undefined {
  const buckets = new Map<string, Quota[]>();
  let read = 0;
  const [last] = countsIn(transcript);
  const [, ...earlier] = countsIn(transcript, maxEarlierBytes);
  for (const record of [last, ...earlier]) {
    const limits = valueAt(record, "payload", "rate_limits");
    const bucket = textAt(limits, "limit_id") ?? mainBucket;
    if (limits && !buckets.has(bucket)) buckets.set(bucket, quotasOf(limits));
    if (buckets.has(mainBucket) || ++read >= maxQuotaRecords[buckets.size > 0 ? "withLimits" : "withNone"])
      break;
  }
  return [...buckets.values()].flat().sort((first, second) => second.usedPercent - first.usedPercent)[0];
}

/** A top-level key of the user's config.toml. A TOML library would take most of a hook's time. */
function readCompactLimit(env: Env): number {
  try {
    const [topLevel = ""] = readFileSync(join(codexHome(env), "config.toml"), "utf8").split(/^\s*\[/m, 1);
    const digits = /^\s*["']?model_auto_compact_token_limit["']?\s*=\s*([\d_]+)/m.exec(topLevel)?.[1];
    return Number(digits?.replaceAll("_", "")) || Infinity;
  } catch {
    return Infinity;
  }
}

export function measure({ transcript, env }: MeasureQuery): ContextUse | undefined {
  let usedTokens: number | undefined;
  let window: number | undefined;
  for (const record of recordsFromEnd(transcript, markers)) {
    const type = valueAt(record, "type");
    const payload = valueAt(record, "payload");
    // Figures from before a compaction describe a context that is gone.
    if (type === "compacted") break;
    // During a tool call, `token_count` is one response behind this record.
    if (type === "token_usage_record") usedTokens ??= numberAt(payload, "usage", "total_tokens");
    if (type !== "event_msg") continue;
    const info = valueAt(payload, "info");
    usedTokens ??= numberAt(info, "last_token_usage", "total_tokens");
    window ??= numberAt(info ?? payload, "model_context_window");
    if (info) break;
  }
  if (usedTokens === undefined) return undefined;
  const compactsAt = window && Math.min(readCompactLimit(env), window * compactShare);
  return { usedTokens, window, compactsAt, quota: readQuota(transcript) };
}
