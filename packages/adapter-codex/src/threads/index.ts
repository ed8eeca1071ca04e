import type { Threads } from "@baton-handoff/core";

export const codexThreads = undefined as unknown as Threads;
