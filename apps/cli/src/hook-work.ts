// The slow half of the hook, in the main bundle.
import type { Env } from "@baton-handoff/core";
import type { LifecycleWork } from "@baton-handoff/core/internal/lifecycle";
import { createLifecycleWork } from "@baton-handoff/operations/internal";
import { adapters } from "./adapters.js";

export function createWork(env: Env): LifecycleWork {
  return createLifecycleWork({ adapters, env });
}
