import type { Launcher } from "@baton-handoff/core";

export const claudeLauncher = undefined as unknown as Launcher;
