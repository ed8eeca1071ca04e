import { pathToFileURL } from "node:url";
import { BatonError, type Host } from "@baton-handoff/core";
import { messageOf } from "@baton-handoff/core/internal/system";
import { locateModule } from "@baton-handoff/operations/internal";
import { importModule } from "../start/import-module.js";

const loadSeconds = 10;

/** The default export, or else every export whose name ends in "adapter". CommonJS nests both in `default`. */
function candidatesIn(exports: Record<string, unknown>): unknown[] {
  const { default: main } = exports;
  if (
    typeof main === "object" &&
    main !== null &&
    !Array.isArray(main) &&
    !("format" in main || "name" in main)
  )
    return candidatesIn({ ...main });
  if (main !== undefined) return [main];
  return Object.entries(exports).flatMap(([name, value]) => (/adapters?$/i.test(name) ? [value] : []));
}

async function importValues(path: string): Promise<unknown[]> {
  const candidates = candidatesIn(await importModule(pathToFileURL(path).href));
  return (
    await Promise.all(candidates.map((value) => (typeof value === "function" ? value() : value)))
  ).flat();
}

/** Imports a module that exports a host, a list of them, or a function that returns either. Their shape is not checked. */
export async function loadAdapters(module: string, cwd: string): Promise<Host[]> {
  const path = await locateModule({ cwd, env: process.env }, module);
  let timer: NodeJS.Timeout | undefined;
  const timeout = new Promise<never>((_, reject) => {
    timer = setTimeout(reject, loadSeconds * 1000, new Error(`it did not load in ${loadSeconds} seconds.`));
  });
  const values = await Promise.race([importValues(path), timeout])
    .catch((cause) => {
      throw new BatonError("unreadable", `Cannot load the adapter ${module}: ${messageOf(cause)}`, { cause });
    })
    .finally(() => clearTimeout(timer));
  if (values.length > 0) return values as Host[];
  throw new BatonError(
    "usage",
    `${module} exports no adapter. Export one as the default, or under a name that ends in "Adapter".`,
  );
}
