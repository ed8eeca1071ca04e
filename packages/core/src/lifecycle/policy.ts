import type { HookEvent, HookReply, ToolCall } from "../adapter/index.js";
import { splitMarks } from "../model/index.js";
import { noteAccountFolder } from "../store/index.js";
import { describeFragileWork, runsBaton } from "./calls.js";
import { type EventContext, type Lifecycle, openEventContext } from "./context.js";
import { describeQuota, warn } from "./health.js";
import { blockContinuation, takeLimitNotice, tellPassedOn } from "./limits.js";
import { saveAfterFailure, saveAtEnd, saveBeforeCompaction, saveNearLimit } from "./safety.js";
import {
  offerHandoffs,
  promptsAfterHandoff,
  recordClear,
  recordRestoredPickup,
  restoreAfterClear,
  restoreAfterCompaction,
} from "./start.js";

type PromptEvent = Extract<HookEvent, { type: "prompt" }>;

async function watchContext(context: EventContext, remind = false): Promise<HookReply> {
  const { event, env, facts, hooks } = context;
  const { transcript, cwd } = event;
  const use = transcript
    ? hooks.measure({ transcript, cwd, env, modelWindow: facts.modelWindow })
    : undefined;
  if (describeQuota(use?.quota)) await saveNearLimit(context);
  return warn(context, { use, remind });
}

/** Only a prompt that the host sent by itself is ever blocked. */
function blockAutomatic(context: EventContext, { automatic }: PromptEvent): HookReply | undefined {
  if (automatic === "wake") return takeLimitNotice(context);
  return automatic === "continuation" ? blockContinuation(context) : undefined;
}

async function onPrompt(context: EventContext, { text }: PromptEvent): Promise<HookReply> {
  const { facts, hooks } = context;
  facts.activeAt = Date.now();
  facts.prompts = [...(facts.prompts ?? []).slice(-promptsAfterHandoff), facts.activeAt];
  if (splitMarks(text).ids.length > 0) facts.workRequestedAt = facts.activeAt;
  const remind = hooks.repeatsHealth && !facts.reminded;
  facts.reminded = false;
  return tellPassedOn(context) ?? watchContext(context, remind);
}

function onToolEnd(context: EventContext, call: ToolCall): Promise<HookReply> {
  const { facts } = context;
  if (!runsBaton(call) && !call.prepares) {
    facts.activeAt = Date.now();
    facts.workRequestedAt = facts.prompts?.at(-1);
  }
  return watchContext(context);
}

function recordRunning({ event, state }: EventContext, call: ToolCall): void {
  const work = describeFragileWork(call);
  if (work) state.startWork(call.id, work, event.transcript);
}

async function onRootEvent(context: EventContext): Promise<HookReply | undefined> {
  const { event, facts, state } = context;
  switch (event.type) {
    case "start":
      // Whatever was running or waiting went with the process that held the session before.
      if (event.source === "resume") {
        state.endAllWork();
        takeLimitNotice(context);
      }
      if (event.source === "compact") return restoreAfterCompaction(context);
      if (event.source === "clear") return (await restoreAfterClear(context)) ?? offerHandoffs(context);
      return event.source === "startup" ? offerHandoffs(context) : undefined;
    case "prompt":
      return onPrompt(context, event);
    case "tool-end":
      return onToolEnd(context, event.call);
    case "turn-end":
      facts.reminded = false;
      if (event.running) state.endAllWork();
      for (const call of event.running ?? []) recordRunning(context, call);
      return recordRestoredPickup(context);
    case "compacted":
      facts.compacted = (facts.compacted ?? 0) + 1;
      return undefined;
    case "compacting":
      return saveBeforeCompaction(context);
    case "failure":
      return saveAfterFailure(context);
    case "end":
      return event.cleared ? recordClear(context) : saveAtEnd(context);
    case "tool-start":
      return undefined;
  }
}

/** The one lifecycle policy, for every host. */
export async function handleEvent(event: HookEvent, lifecycle: Lifecycle): Promise<HookReply> {
  const context = openEventContext(event, lifecycle);
  const { state } = context;
  const blocked = event.type === "prompt" && blockAutomatic(context, event);
  if (blocked) return blocked;
  if (context.ignored) {
    // Nothing is saved, offered or asked for. A prompt only takes a passed session back.
    if (event.type === "prompt") state.writeFacts({ ...context.facts, workRequestedAt: Date.now() });
    return {};
  }

  if (event.type === "tool-start") recordRunning(context, event.call);
  else if (event.type === "tool-end") state.endWork(event.call.id);
  else noteAccountFolder(lifecycle.env, lifecycle.host, event.accountFolder);
  // A subagent has a context of its own: only its work in progress concerns the session.
  if (event.subagent) return {};

  context.facts.modelWindow = event.modelWindow ?? context.facts.modelWindow;
  try {
    return (await onRootEvent(context)) ?? {};
  } finally {
    state.writeFacts(context.facts);
  }
}
