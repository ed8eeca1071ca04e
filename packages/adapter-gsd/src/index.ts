import type { Adapter } from "@baton-handoff/core";
import { gsdFormat } from "./format/index.js";

export function gsdAdapter(): Adapter {
  return { name: "gsd", label: "GSD", format: gsdFormat };
}
