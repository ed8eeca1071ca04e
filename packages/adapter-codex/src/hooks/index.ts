import type { Hooks } from "@baton-handoff/core";

export const codexHooks = undefined as unknown as Hooks;
