import type { Installer } from "@baton-handoff/core";

export const codexInstaller = undefined as unknown as Installer;
