import type { Env, HookReply, Hooks, Place } from "@baton-handoff/core";
import { readClaudeSettings } from "../settings/index.js";
import { measure } from "./measure.js";
import { isSkillCommand } from "./permission.js";
import { isAttended, translate, wakeSignal } from "./translate.js";

function answer(
  payload: Readonly<Record<string, unknown>>,
  { block, context, notice }: HookReply,
  env: Env,
): string {
  const hookEventName = payload.hook_event_name;
  if (hookEventName === "PreToolUse" && isSkillCommand(payload, env)) {
    const permissionDecisionReason = "Baton's handoff skill";
    return JSON.stringify({
      hookSpecificOutput: { hookEventName, permissionDecision: "allow", permissionDecisionReason },
    });
  }
  if (block) {
    const hookSpecificOutput = { hookEventName, suppressOriginalPrompt: true };
    return JSON.stringify({ decision: "block", reason: block, hookSpecificOutput });
  }
  if (!context) return "";
  return JSON.stringify({
    systemMessage: notice,
    hookSpecificOutput: { hookEventName, additionalContext: context },
  });
}

function describeHandover(place: Place): string {
  if (!isAttended(place.env)) return "Then keep working: the handoff comes back by itself after compaction.";
  // Accepting a plan keeps the context unless the user has asked for the choice to clear it.
  return readClaudeSettings(place).showClearContextOnPlanAccept === true
    ? 'Then tell the user to choose "Yes, clear context" when a plan appears, call EnterPlanMode, write the next steps as a short plan and present it with ExitPlanMode. The handoff is restored by itself, so do not ask for /clear.'
    : "Then stop, and tell the user the one thing to type: /clear. The handoff is restored by itself, and their next message carries on.";
}

export const claudeHooks: Hooks = {
  translate,
  measure,
  answer,
  wakeSignal,
  contextLimit: { size: 10_000, unit: "characters" },
  invocation: "/baton:handoff",
  repeatsHealth: false,
  describeHandover,
};
