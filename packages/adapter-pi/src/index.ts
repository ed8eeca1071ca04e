import type { Host } from "@baton-handoff/core";

export function piAdapter(): Host {
  return { name: "pi", label: "pi" };
}
