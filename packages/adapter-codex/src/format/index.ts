import type { Format } from "@baton-handoff/core";

export const codexFormat = undefined as unknown as Format;
