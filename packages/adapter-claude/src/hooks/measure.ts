import { readFileSync } from "node:fs";
import type { ContextUse, MeasureQuery } from "@baton-handoff/core";
import { recordsFromEnd } from "@baton-handoff/core/internal/kit/transcripts";
import { asObject, asObjects, type Json, numberAt, valueAt } from "@baton-handoff/core/kit";
import { type ClaudeSettings, readClaudeSettings } from "../settings/index.js";

/** The windows that models have. One with the larger is compacted as if it had `defaultCompactWindow`. */
const modelWindows = { usual: 200_000, large: 1_000_000 };
const defaultCompactWindow = 400_000;
/** Claude Code compacts this far short of the window. */
const compactMargin = 33_000;
/** `CLAUDE_AUTOCOMPACT_PCT_OVERRIDE` is a percentage of the window less this. */
const replyRoom = 20_000;
const usageKeys = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens"];
/** The system prompt alone is larger, so a smaller count is an API error or a record written in mid-stream. */
const leastContext = 1000;
/** Some gateways never report the cache, so the search for a record that does has to end. */
const maxRecordsWithoutCache = 8;

/** After a server-side step, such as an advisor's, the usage is a sum, and the context is the last own step's. */
function usageOf(record: Json): Json {
  const usage = asObject(valueAt(record, "message", "usage"));
  return asObjects(usage.iterations).findLast(({ type }) => type === "message") ?? usage;
}

function readUsedTokens(transcript: string): number | undefined {
  const withoutCache: number[] = [];
  for (const record of recordsFromEnd(transcript, ['"usage"', '"compact_boundary"'])) {
    if (record.isSidechain === true) continue;
    if (record.subtype === "compact_boundary")
      return withoutCache[0] ?? numberAt(record, "compactMetadata", "postTokens");
    if (record.type !== "assistant") continue;
    const usage = usageOf(record);
    const used = usageKeys.reduce((sum, key) => sum + (numberAt(usage, key) ?? 0), 0);
    if (used < leastContext) continue;
    // A later count without the cache may be partial, and a context only grows.
    if (numberAt(usage, "cache_read_input_tokens") !== undefined) return Math.max(used, withoutCache[0] ?? 0);
    if (withoutCache.push(used) === maxRecordsWithoutCache) break;
  }
  return withoutCache[0];
}

/** No payload reports `--autocompact`. Only Linux shows another process's arguments without running a program. */
function readCompactFlag(pid: string | undefined): string | undefined {
  try {
    return /\0--autocompact[\0=]([^\0]+)/.exec(readFileSync(`/proc/${Number(pid)}/cmdline`, "utf8"))?.[1];
  } catch {
    return undefined;
  }
}

/** `300000`, `300k` or `1m`. */
function parseTokens(value: unknown): number | undefined {
  const [, digits, unit = ""] = /^(\d+(?:\.\d+)?)([km]?)$/.exec(String(value).toLowerCase()) ?? [];
  return Number(digits) * ({ k: 1e3, m: 1e6 }[unit] ?? 1) || undefined;
}

function isOn(value: string | undefined): boolean {
  return /^(1|true|yes|on)$/i.test(value ?? "");
}

function findWindow(
  { env }: MeasureQuery,
  settings: ClaudeSettings,
  modelWindow: number,
): Pick<ContextUse, "window" | "compactsAt"> {
  if (isOn(env.DISABLE_AUTO_COMPACT) || isOn(env.DISABLE_COMPACT) || settings.autoCompactEnabled === false) {
    return { window: modelWindow };
  }
  const chosen = parseTokens(
    env.CLAUDE_CODE_AUTO_COMPACT_WINDOW || readCompactFlag(env.CLAUDE_PID) || settings.autoCompactWindow,
  );
  const percent = Number.parseFloat(env.CLAUDE_AUTOCOMPACT_PCT_OVERRIDE ?? "");
  if (percent > 0 && percent <= 100) {
    // The percentage takes the place of the default window.
    const window = Math.min(modelWindow, chosen ?? modelWindow);
    return { window, compactsAt: Math.min(((window - replyRoom) * percent) / 100, window - compactMargin) };
  }
  const window = Math.min(modelWindow, chosen ?? defaultCompactWindow);
  // Left to itself, a model whose own window is 200k fills it before it is compacted.
  const early = chosen !== undefined || window < modelWindow || isOn(env.CLAUDE_CODE_DISABLE_1M_CONTEXT);
  return { window, compactsAt: early ? window - compactMargin : undefined };
}

/** Older versions tell hooks no window, and a model's name does not give it unless the user chose `[1m]`. */
function assumeWindow({ env }: MeasureQuery, settings: ClaudeSettings, usedTokens: number): number {
  const isLarge =
    usedTokens > modelWindows.usual || /\[1m\]$/i.test(env.ANTHROPIC_MODEL ?? String(settings.model));
  return isLarge ? modelWindows.large : modelWindows.usual;
}

export function measure(query: MeasureQuery): ContextUse | undefined {
  const usedTokens = readUsedTokens(query.transcript);
  if (usedTokens === undefined) return undefined;
  const settings = readClaudeSettings(query);
  if (query.modelWindow) return { usedTokens, ...findWindow(query, settings, query.modelWindow) };
  return {
    usedTokens,
    ...findWindow(query, settings, assumeWindow(query, settings, usedTokens)),
    windowAssumed: true,
  };
}
