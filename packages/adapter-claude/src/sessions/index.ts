import type { Sessions } from "@baton-handoff/core";

export const claudeSessions = undefined as unknown as Sessions;
