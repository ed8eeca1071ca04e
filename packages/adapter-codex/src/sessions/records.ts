import type { SessionInfo } from "@baton-handoff/core";
import { findOpeningRecord, type Transcript } from "@baton-handoff/core/internal/kit/transcripts";
import { asNumber, asObject, asText, isObject, type Json } from "@baton-handoff/core/kit";

/** A line of a rollout, in the same terms for each of its layouts. */
export interface Entry {
  /** The type of the item, or else of the payload, or else of the line. */
  kind: string;
  body: Json;
  /** True for what the user was shown, false for what the model was. */
  shown: boolean;
  record: Json;
}

/** What a rollout's first record says. */
export interface Header extends Pick<SessionInfo, "id" | "cwd" | "branch" | "commit" | "headless"> {
  automated: boolean;
  isSubagent: boolean;
  /** Each command and patch has an item of its own. */
  paginated: boolean;
  /** The prefix of another rollout that holds the earlier history of a fork or a revert. */
  base?: { id: string; endOrdinal?: number; endByte?: number };
}

const usualStart = /^\{"timestamp":"[^"]*",(?:"ordinal":\d+,)?"type":"(\w+)"(?:,"payload":\{"type":"(\w+)")?/;
const noise = new Set(
  "token_usage_record world_state token_count reasoning agent_reasoning additional_tools ghost_snapshot".split(
    " ",
  ),
);

/** Kinds that the tools' reader takes, or that say nothing about the work. Any other is counted as unknown. */
const knownKind = new RegExp(
  "^(?:session_meta|turn_context|user_message|error|warning|compaction\\w*|context_compact\\w+|configuration_update" +
    "|security_risk_score|item_started|plan_update|(?:turn|task|thread|undo|hook|model|guardian|collab|realtime|agent" +
    "|sub_agent|inter_agent|exec|mcp|patch_apply|web_search|image_generation|tool_search|dynamic_tools?|stream)_\\w+" +
    "|\\w+_call(?:_output)?|entered_review_mode|(?:User|Agent)Message|\\w+ToolCall|CommandExecution|FileChange|Reasoning" +
    "|ContextCompaction|HookPrompt|SubAgentActivity|WebSearch|Extension|Image\\w+|EnteredReviewMode|FunctionCallOutput" +
    "|state)$",
);

export function isKnown(kind: string): boolean {
  return noise.has(kind) || knownKind.test(kind);
}

/** The type of a line's payload, or else of the line, when its start is laid out as Codex lays it out. */
export function kindAt(start: string): string {
  const match = usualStart.exec(start);
  return match?.[2] ?? match?.[1] ?? "";
}

/** Whether a line of this kind holds nothing that a handoff needs. */
export function isNoise(kind: string): boolean {
  return noise.has(kind);
}

export function entryOf(record: Json): Entry {
  // The oldest layout has no envelope.
  const payload = isObject(record.payload) ? record.payload : record;
  const shown = record.type === "event_msg";
  const body = payload.type === "item_completed" ? asObject(payload.item) : payload;
  // That layout has a header with no type, and `state` records.
  const bare = "instructions" in record ? "session_meta" : asText(record.record_type);
  return { kind: asText(body.type) || asText(record.type) || bare, body, shown, record };
}

function isRolloutRecord(record: Json): boolean {
  if (isObject(record.payload))
    return /^(?:session_meta|response_item|event_msg|turn_context)$/.test(asText(record.type));
  return (
    record.record_type === "state" || ("id" in record && "timestamp" in record && "instructions" in record)
  );
}

/** Undefined when the file is not a rollout. One whose first line is lost gets an empty header. */
export function readHeader(file: Transcript): Header | undefined {
  const record = findOpeningRecord(file, isRolloutRecord);
  if (!record) return undefined;
  const meta = record.type === "session_meta" || !record.type ? entryOf(record).body : {};
  const git = asObject(meta.git);
  const base = asObject(meta.history_base);
  return {
    id: asText(meta.id),
    cwd: asText(meta.cwd) || undefined,
    branch: asText(git.branch) || undefined,
    commit: asText(git.commit_hash) || undefined,
    headless:
      meta.source === "exec" || meta.source === "mcp" || (!meta.source && meta.originator === "codex_exec"),
    // Claude Code's plugin for Codex starts threads for reviews and other errands.
    automated:
      /automation|memory|review/.test(asText(meta.thread_source)) || /^claude/i.test(asText(meta.originator)),
    isSubagent: isObject(meta.source) ? !("custom" in meta.source) : Boolean(meta.parent_thread_id),
    paginated: meta.history_mode === "paginated",
    base: asText(base.thread_id)
      ? {
          id: asText(base.thread_id),
          endOrdinal: asNumber(base.end_ordinal_exclusive),
          endByte: asNumber(base.end_byte_offset),
        }
      : undefined,
  };
}
