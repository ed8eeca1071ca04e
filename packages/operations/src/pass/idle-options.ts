import type { Host } from "@baton-handoff/core";
import { labelOf } from "@baton-handoff/core/internal/adapter";
import type { PassOptions } from "./options.js";

function takes({ deliver }: Host, flag: string): boolean {
  return deliver?.kind === "save" && (deliver.options ?? []).some(({ name }) => name === flag);
}

/** A warning for each option that was given and has no effect on this pass. */
export function describeIdleOptions(
  hosts: readonly Host[],
  target: Host,
  options: PassOptions,
  isSession: boolean,
): string[] {
  const where = options.print ? "with --print" : `on ${labelOf(target)}`;
  const kind = options.print ? undefined : target.deliver?.kind;
  const foreign = Object.entries(options.hostOptions ?? {})
    .filter(([flag, value]) => value !== undefined && (options.print || !takes(target, flag)))
    .map(([flag]) => {
      const owner = hosts.find((host) => takes(host, flag));
      if (takes(target, flag)) return `--${flag} has no effect ${where}.`;
      return `--${flag} has no effect on ${labelOf(target)}${owner ? `: it is for ${owner.name}` : ""}.`;
    });
  return [
    ...foreign,
    options.headless && kind !== "launch" && `--headless has no effect ${where}: nothing is started.`,
    options.args?.length &&
      kind !== "launch" &&
      `The arguments after -- have no effect ${where}: nothing is started.`,
    options.yes && kind !== "save" && `--yes has no effect ${where}. Drift is accepted with --accept-drift.`,
    options.here && isSession && "--here has no effect on a session, only on a handoff.",
  ].filter((warning) => typeof warning === "string");
}
