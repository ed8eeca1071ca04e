import type { Host } from "@baton-handoff/core";

export function cursorAdapter(): Host {
  return { name: "cursor", label: "Cursor" };
}
