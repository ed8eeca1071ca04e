import type { HookReply, Hooks, Place } from "@baton-handoff/core";
import { readStandingAuthorization } from "../threads/standing.js";
import { hasEnded } from "./ended.js";
import { measure } from "./measure.js";
import { translate } from "./translate.js";

function answer(payload: Readonly<Record<string, unknown>>, { context, notice }: HookReply): string {
  if (!context) return "";
  return JSON.stringify({
    systemMessage: notice,
    hookSpecificOutput: { hookEventName: payload.hook_event_name, additionalContext: context },
  });
}

function describeHandover(_: Place, authorized: boolean): string {
  return authorized
    ? "Then move the work to a fresh thread with that handoff, as the skill describes: the user has allowed that."
    : "Then carry on, and if work remains when you end your turn, ask the user whether to move it to a fresh thread. Start none until they agree.";
}

export const codexHooks: Hooks = {
  translate,
  measure,
  hasEnded,
  answer,
  // Codex's default limit: 2,500 tokens, which it counts as 4 bytes each.
  contextLimit: { size: 10_000, unit: "bytes" },
  invocation: "$baton:handoff",
  repeatsHealth: true,
  authorizes: ({ env }) => readStandingAuthorization(env).freshThread,
  describeHandover,
};
