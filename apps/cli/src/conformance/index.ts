import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { type ConformanceReport, runConformance } from "@baton-handoff/conformance";
import { BatonError, type Host } from "@baton-handoff/core";
import { ceFormat, jsonFormat } from "@baton-handoff/core/internal/documents/formats";
import { realPath } from "@baton-handoff/core/internal/system";
import { loadAdapters } from "../hosts/load-module.js";

export { reporters } from "./reporters.js";

const ownFormats: readonly Host[] = [
  { name: "ce", format: ceFormat },
  { name: "json", format: jsonFormat },
];

function shippedFixtures(): string {
  const directory = join(dirname(realPath(process.argv[1] ?? "")), "fixtures");
  if (existsSync(directory)) return directory;
  throw new BatonError(
    "not-found",
    "This copy of Baton, like a plugin's, has no fixtures. Run the installed baton, or add --fixtures.",
  );
}

/** Checks the named modules and hosts, or else every host that the command has. */
export async function checkConformance(
  hosts: readonly Host[],
  cwd: string,
  modules: readonly string[] | undefined,
  fixtures: string | undefined,
): Promise<ConformanceReport> {
  const peers = hosts.filter(({ profileOf }) => profileOf === undefined);
  const registered = [...ownFormats, ...peers];
  const adapters = modules ? [] : registered;
  for (const module of modules ?? []) {
    const known = registered.find(({ name }) => name === module.toLowerCase());
    adapters.push(...(known ? [known] : await loadAdapters(module, cwd)));
  }
  return runConformance({
    adapters,
    peers,
    fixtures: fixtures === undefined ? shippedFixtures() : resolve(cwd, fixtures),
  });
}
