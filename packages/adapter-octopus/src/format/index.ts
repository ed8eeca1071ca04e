import type { Format } from "@baton-handoff/core";

export const octopusFormat = undefined as unknown as Format;
