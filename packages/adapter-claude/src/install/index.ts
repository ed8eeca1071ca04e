import type { Installer } from "@baton-handoff/core";

export const claudeInstaller = undefined as unknown as Installer;
