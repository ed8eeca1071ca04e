import type { Sessions } from "@baton-handoff/core";

export const codexSessions = undefined as unknown as Sessions;
