import type { Host } from "@baton-handoff/core";
import { labelOf } from "@baton-handoff/core/internal/adapter";
import type { PassOptions } from "./options.js";

function takes({ deliver }: Host, flag: string): boolean {
  return deliver?.kind === "save" && (deliver.options ?? []).some(({ name }) => name === flag);
}

/** A warning for each option that was given and has no effect on this pass. */
export function describeIdleOptions(hosts: readonly Host[], target: Host, options: PassOptions): string[] {
  return Object.entries(options.hostOptions ?? {})
    .filter(([flag, value]) => value !== undefined && !takes(target, flag))
    .map(([flag]) => {
      const owner = hosts.find((host) => takes(host, flag));
      return `--${flag} has no effect on ${labelOf(target)}${owner ? `: it is for ${owner.name}` : ""}.`;
    });
}
