import type { HookEvent, HookReply, ToolCall } from "../adapter/index.js";
import { splitMarks } from "../model/index.js";
import { readPassed } from "../store/index.js";
import { describeAge } from "../system/index.js";
import { describeFragileWork, runsBaton } from "./calls.js";
import { type Lifecycle, type Moment, openMemory } from "./context.js";
import { describeQuota, warnOfCompactions, warnOfFill, warnOfQuota } from "./health.js";
import { saveAfterFailure, saveAtEnd, saveBeforeCompaction, saveNearLimit } from "./safety.js";
import { readHookSettings } from "./settings.js";
import {
  noteCleared,
  offerHandoffs,
  promptsAfterHandoff,
  restoreAfterClear,
  restoreAfterCompaction,
  settleInherited,
} from "./start.js";

function joinReplies(...replies: HookReply[]): HookReply {
  const join = (key: keyof HookReply): string | undefined =>
    replies.flatMap((reply) => reply[key] ?? []).join("\n") || undefined;
  return { context: join("context"), notice: join("notice") };
}

async function watchContext(moment: Moment): Promise<HookReply> {
  const { event, env, facts, hooks } = moment;
  const { transcript, cwd } = event;
  const use = transcript && hooks.measure({ transcript, cwd, env, modelWindow: facts.modelWindow });
  if (!use) return {};
  if (describeQuota(use.quota)) await saveNearLimit(moment);
  return joinReplies(warnOfFill(moment, use), warnOfQuota(moment, use));
}

function tellPassedOn({ event, env, host, memory }: Moment, prompt: string): HookReply {
  const pass = readPassed(env, host, event.sessionId);
  // A marked prompt is the work coming back.
  if (!pass || !memory.claim(`passed-${pass.at}`) || splitMarks(prompt).ids.length > 0) return {};
  const notice = `Baton: this session was passed on to ${pass.to ?? "another agent"} ${describeAge(pass.at)}, as ${pass.id}.`;
  return {
    context: `${notice} The work may have moved on since: tell the user, and check the files before you change any.`,
    notice: `${notice} To bring back what happened since, quit and run: baton pass ${host} --back`,
  };
}

async function onPrompt(moment: Moment, prompt: string): Promise<HookReply> {
  const { facts, hooks } = moment;
  facts.activeAt = Date.now();
  facts.prompts = [...(facts.prompts ?? []).slice(-promptsAfterHandoff), facts.activeAt];
  const health = hooks.repeatsHealth && !facts.reminded ? warnOfCompactions(moment) : {};
  facts.reminded = false;
  return joinReplies(tellPassedOn(moment, prompt), health, await watchContext(moment));
}

function noteRunning({ event, memory }: Moment, call: ToolCall): void {
  const work = describeFragileWork(call);
  if (work) memory.startWork(call.id, work, event.transcript);
}

async function onRootEvent(moment: Moment): Promise<HookReply | undefined> {
  const { event, facts, memory } = moment;
  switch (event.type) {
    case "start":
      // Whatever was running went with the process that held the session before.
      if (event.source === "resume") memory.endAllWork();
      if (event.source === "compact") return restoreAfterCompaction(moment);
      if (event.source === "clear") return (await restoreAfterClear(moment)) ?? offerHandoffs(moment);
      return event.source === "startup" ? offerHandoffs(moment) : undefined;
    case "prompt":
      return onPrompt(moment, event.text);
    case "tool-end":
      if (!runsBaton(event.call) && !event.call.prepares) facts.activeAt = Date.now();
      return watchContext(moment);
    case "turn-end":
      facts.reminded = false;
      if (event.running) memory.endAllWork();
      for (const call of event.running ?? []) noteRunning(moment, call);
      return settleInherited(moment);
    case "compacted":
      facts.compacted = (facts.compacted ?? 0) + 1;
      return undefined;
    case "compacting":
      return saveBeforeCompaction(moment);
    case "failure":
      return saveAfterFailure(moment);
    case "end":
      return event.cleared ? noteCleared(moment) : saveAtEnd(moment);
    case "tool-start":
      return undefined;
  }
}

/** The one lifecycle policy, for every host. */
export async function handleEvent(event: HookEvent, lifecycle: Lifecycle): Promise<HookReply> {
  const memory = openMemory(lifecycle, event.sessionId);
  const moment = {
    ...lifecycle,
    event,
    memory,
    facts: memory.readFacts(),
    settings: readHookSettings(lifecycle.env, lifecycle.report),
  };
  if (event.type === "tool-start") noteRunning(moment, event.call);
  if (event.type === "tool-end") memory.endWork(event.call.id);
  // A subagent has a context of its own: only its work in progress concerns the session.
  if (event.subagent) return {};

  moment.facts.modelWindow = event.modelWindow ?? moment.facts.modelWindow;
  try {
    return (await onRootEvent(moment)) ?? {};
  } finally {
    memory.writeFacts(moment.facts);
  }
}
