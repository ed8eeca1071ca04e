import type { Host } from "@baton-handoff/core";

export function qwenAdapter(): Host {
  return { name: "qwen", label: "Qwen Code" };
}
