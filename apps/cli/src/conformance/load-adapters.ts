import { existsSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { type Adapter, BatonError } from "@baton-handoff/core";
import { messageOf, normalizeDocument, readFileText } from "@baton-handoff/core/internal/system";
import { moduleResolve } from "import-meta-resolve";
import { importModule } from "../start/import-module.js";

/** A package's folder stands for its entry point, which only its own name can find among its `exports`. */
async function entryOf(directory: string): Promise<URL> {
  const manifest = join(directory, "package.json");
  const { name, exports } = existsSync(manifest)
    ? JSON.parse(normalizeDocument(await readFileText(manifest)))
    : {};
  if (name && exports) return moduleResolve(name, pathToFileURL(manifest));
  return pathToFileURL(createRequire(manifest).resolve(directory));
}

/** As the user's own project would import it, and not from where Baton is installed. */
async function locate(module: string, cwd: string): Promise<URL> {
  const path = resolve(cwd, module);
  const found = statSync(path, { throwIfNoEntry: false });
  try {
    if (found) return found.isDirectory() ? await entryOf(path) : pathToFileURL(path);
    return moduleResolve(module, pathToFileURL(join(cwd, "package.json")));
  } catch (cause) {
    const problem = found
      ? "its entry point is missing; build it first"
      : "it is no file here, and no installed package";
    throw new BatonError("not-found", `Cannot load the adapter ${module}: ${problem}.`, { cause });
  }
}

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

/** Imports a module that exports an adapter, a list of them, or a function that returns either. */
export async function loadAdapters(module: string, cwd: string): Promise<Adapter[]> {
  const url = await locate(module, cwd);
  let values: unknown[];
  try {
    const candidates = candidatesIn(await importModule(url.href));
    values = await Promise.all(candidates.map((value) => (typeof value === "function" ? value() : value)));
  } catch (cause) {
    throw new BatonError("unreadable", `Cannot load the adapter ${module}: ${messageOf(cause)}`, { cause });
  }
  // The suite says what an adapter lacks.
  const adapters = values.flat() as Adapter[];
  if (adapters.length > 0) return adapters;
  throw new BatonError(
    "usage",
    `${module} exports no adapter. Export one as the default, or under a name that ends in "Adapter".`,
  );
}
