import type { Host } from "@baton-handoff/core";

export function copilotAdapter(): Host {
  return { name: "copilot", label: "Copilot CLI" };
}
