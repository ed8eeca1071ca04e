import { setImmediate } from "node:timers/promises";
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

/** A module also fails to load when it hangs, or leaves a rejected promise behind, which would end the process. */
async function importGuarded(path: string): Promise<unknown[]> {
  let fail: (cause: unknown) => void = () => {};
  const failure = new Promise<never>((_, reject) => {
    fail = reject;
  });
  const timer = setTimeout(fail, loadSeconds * 1000, new Error(`it did not load in ${loadSeconds} seconds.`));
  process.on("unhandledRejection", fail);
  try {
    // Node reports such a promise only at the next turn of the event loop.
    return await Promise.race([importValues(path).finally(() => setImmediate()), failure]);
  } finally {
    clearTimeout(timer);
    process.off("unhandledRejection", fail);
  }
}

/** Imports a module that exports a host, a list of them, or a function that returns either. Their shape is not checked. */
export async function loadAdapters(module: string, cwd: string): Promise<Host[]> {
  const path = await locateModule({ cwd, env: process.env }, module);
  const values = await importGuarded(path).catch((cause) => {
    throw new BatonError("unreadable", `Cannot load the adapter ${module}: ${messageOf(cause)}`, { cause });
  });
  if (values.length > 0) return values as Host[];
  throw new BatonError(
    "usage",
    `${module} exports no adapter. Export one as the default, or under a name that ends in "Adapter".`,
  );
}
