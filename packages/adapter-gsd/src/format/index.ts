import type { Format } from "@baton-handoff/core";

export const gsdFormat = undefined as unknown as Format;
