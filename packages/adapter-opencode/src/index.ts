import type { Host } from "@baton-handoff/core";

export function opencodeAdapter(): Host {
  return { name: "opencode", label: "OpenCode" };
}
