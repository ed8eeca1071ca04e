import { claudeAdapter } from "@baton-handoff/adapter-claude";
import { codexAdapter } from "@baton-handoff/adapter-codex";
import { copilotAdapter } from "@baton-handoff/adapter-copilot";
import { cursorAdapter } from "@baton-handoff/adapter-cursor";
import { geminiAdapter } from "@baton-handoff/adapter-gemini";
import { gsdAdapter } from "@baton-handoff/adapter-gsd";
import { octopusAdapter } from "@baton-handoff/adapter-octopus";
import { opencodeAdapter } from "@baton-handoff/adapter-opencode";
import { piAdapter } from "@baton-handoff/adapter-pi";
import { qwenAdapter } from "@baton-handoff/adapter-qwen";
import type { Host } from "@baton-handoff/core";

/** The built-in hosts. A new one is a package and a line here. */
export const adapters: readonly Host[] = [
  claudeAdapter(),
  codexAdapter(),
  geminiAdapter(),
  copilotAdapter(),
  opencodeAdapter(),
  piAdapter(),
  qwenAdapter(),
  cursorAdapter(),
  octopusAdapter(),
  gsdAdapter(),
];
