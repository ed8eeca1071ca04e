import type { Host } from "@baton-handoff/core";

export function geminiAdapter(): Host {
  return { name: "gemini", label: "Gemini CLI" };
}
