import { readFileSync } from "node:fs";
import type { ContextUse, MeasureQuery } from "@baton-handoff/core";
import { numberAt, valueAt } from "@baton-handoff/core/internal/kit";
import { recordsFromEnd } from "@baton-handoff/core/internal/kit/transcripts";
import { readClaudeSettings } from "../settings/index.js";

/** A model with a larger window is compacted as if it had this one. */
const defaultCompactWindow = 400_000;
/** Claude Code compacts this far short of the window. */
const compactMargin = 33_000;
const usageKeys = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens"];

function readUsedTokens(transcript: string): number | undefined {
  for (const record of recordsFromEnd(transcript, ['"usage"', '"compact_boundary"'])) {
    if (valueAt(record, "isSidechain") === true) continue;
    if (valueAt(record, "subtype") === "compact_boundary")
      return numberAt(record, "compactMetadata", "postTokens");
    if (valueAt(record, "type") !== "assistant") continue;
    const used = usageKeys.reduce((sum, key) => sum + (numberAt(record, "message", "usage", key) ?? 0), 0);
    // An API error is recorded as an answer that used nothing.
    if (used > 0) return used;
  }
  return undefined;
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

function findWindow(query: MeasureQuery, modelWindow: number): Pick<ContextUse, "window" | "compactsAt"> {
  const { env } = query;
  const settings = readClaudeSettings(query);
  if (isOn(env.DISABLE_AUTO_COMPACT) || isOn(env.DISABLE_COMPACT) || settings.autoCompactEnabled === false) {
    return { window: modelWindow };
  }
  const chosen = parseTokens(
    env.CLAUDE_CODE_AUTO_COMPACT_WINDOW || readCompactFlag(env.CLAUDE_PID) || settings.autoCompactWindow,
  );
  const window = Math.min(modelWindow, chosen ?? defaultCompactWindow);
  // Left to itself, a model whose own window is 200k fills it before it is compacted.
  const early = chosen !== undefined || window < modelWindow || isOn(env.CLAUDE_CODE_DISABLE_1M_CONTEXT);
  return { window, compactsAt: early ? window - compactMargin : undefined };
}

export function measure(query: MeasureQuery): ContextUse | undefined {
  const usedTokens = readUsedTokens(query.transcript);
  if (usedTokens === undefined) return undefined;
  return { usedTokens, ...(query.modelWindow ? findWindow(query, query.modelWindow) : {}) };
}
