import type { Format } from "@baton-handoff/core";

export const claudeFormat = undefined as unknown as Format;
