import type { HookEvent, HookReply, ToolCall } from "../adapter/index.js";
import { splitMarks } from "../model/index.js";
import { readPassed } from "../store/index.js";
import { describeAge } from "../system/index.js";
import { describeFragileWork, runsBaton } from "./calls.js";
import { type EventContext, type Lifecycle, openHookState } from "./context.js";
import { describeQuota, warnOfCompactions, warnOfFill, warnOfQuota } from "./health.js";
import { saveAfterFailure, saveAtEnd, saveBeforeCompaction, saveNearLimit } from "./safety.js";
import { readHookSettings } from "./settings.js";
import {
  offerHandoffs,
  promptsAfterHandoff,
  recordClear,
  recordRestoredPickup,
  restoreAfterClear,
  restoreAfterCompaction,
} from "./start.js";

function joinReplies(...replies: HookReply[]): HookReply {
  const join = (key: keyof HookReply): string | undefined =>
    replies.flatMap((reply) => reply[key] ?? []).join("\n") || undefined;
  return { context: join("context"), notice: join("notice") };
}

async function watchContext(context: EventContext): Promise<HookReply> {
  const { event, env, facts, hooks } = context;
  const { transcript, cwd } = event;
  const use = transcript && hooks.measure({ transcript, cwd, env, modelWindow: facts.modelWindow });
  if (!use) return {};
  if (describeQuota(use.quota)) await saveNearLimit(context);
  return joinReplies(warnOfFill(context, use), warnOfQuota(context, use));
}

function tellPassedOn({ event, env, host, state }: EventContext, prompt: string): HookReply {
  const pass = readPassed(env, host, event.sessionId);
  // A marked prompt is the work coming back.
  if (!pass || !state.claim(`passed-${pass.at}`) || splitMarks(prompt).ids.length > 0) return {};
  const notice = `Baton: this session was passed on to ${pass.to ?? "another agent"} ${describeAge(pass.at)}, as ${pass.id}.`;
  return {
    context: `${notice} The work may have moved on since: tell the user, and check the files before you change any.`,
    notice: `${notice} To bring back what happened since, quit and run: baton pass ${host} --back`,
  };
}

async function onPrompt(context: EventContext, prompt: string): Promise<HookReply> {
  const { facts, hooks } = context;
  facts.activeAt = Date.now();
  facts.prompts = [...(facts.prompts ?? []).slice(-promptsAfterHandoff), facts.activeAt];
  const health = hooks.repeatsHealth && !facts.reminded ? warnOfCompactions(context) : {};
  facts.reminded = false;
  return joinReplies(tellPassedOn(context, prompt), health, await watchContext(context));
}

function recordRunning({ event, state }: EventContext, call: ToolCall): void {
  const work = describeFragileWork(call);
  if (work) state.startWork(call.id, work, event.transcript);
}

async function onRootEvent(context: EventContext): Promise<HookReply | undefined> {
  const { event, facts, state } = context;
  switch (event.type) {
    case "start":
      // Whatever was running went with the process that held the session before.
      if (event.source === "resume") state.endAllWork();
      if (event.source === "compact") return restoreAfterCompaction(context);
      if (event.source === "clear") return (await restoreAfterClear(context)) ?? offerHandoffs(context);
      return event.source === "startup" ? offerHandoffs(context) : undefined;
    case "prompt":
      return onPrompt(context, event.text);
    case "tool-end":
      if (!runsBaton(event.call) && !event.call.prepares) facts.activeAt = Date.now();
      return watchContext(context);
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
  const state = openHookState(lifecycle, event.sessionId);
  const context = {
    ...lifecycle,
    event,
    state,
    facts: state.readFacts(),
    settings: readHookSettings(lifecycle.env, lifecycle.report),
  };
  if (event.type === "tool-start") recordRunning(context, event.call);
  if (event.type === "tool-end") state.endWork(event.call.id);
  // A subagent has a context of its own: only its work in progress concerns the session.
  if (event.subagent) return {};

  context.facts.modelWindow = event.modelWindow ?? context.facts.modelWindow;
  try {
    return (await onRootEvent(context)) ?? {};
  } finally {
    state.writeFacts(context.facts);
  }
}
