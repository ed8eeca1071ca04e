import type { Launcher } from "@baton-handoff/core";

export const codexLauncher = undefined as unknown as Launcher;
