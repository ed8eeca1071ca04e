import type { Adapter } from "@baton-handoff/core";
import { octopusFormat } from "./format/index.js";

export function octopusAdapter(): Adapter {
  return { name: "octopus", label: "Octopus", format: octopusFormat };
}
