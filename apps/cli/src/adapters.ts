import { claudeAdapter } from "@baton-handoff/adapter-claude";
import { codexAdapter } from "@baton-handoff/adapter-codex";
import { gsdAdapter } from "@baton-handoff/adapter-gsd";
import { octopusAdapter } from "@baton-handoff/adapter-octopus";
import type { Host } from "@baton-handoff/core";

/** The built-in hosts. A new one is a package and a line here. */
export const adapters: readonly Host[] = [claudeAdapter(), codexAdapter(), octopusAdapter(), gsdAdapter()];
