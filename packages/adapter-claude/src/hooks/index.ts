import type { Hooks } from "@baton-handoff/core";

export const claudeHooks = undefined as unknown as Hooks;
