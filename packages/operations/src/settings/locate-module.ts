import { existsSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { BatonError, type Place } from "@baton-handoff/core";
import { normalizeDocument, readFileText, typedPath } from "@baton-handoff/core/internal/system";

async function resolveFrom(manifest: string, name: string): Promise<string> {
  const { moduleResolve } = await import("import-meta-resolve");
  return fileURLToPath(moduleResolve(name, pathToFileURL(manifest)));
}

/** A package's folder stands for its entry point, which only its own name can find among its `exports`. */
async function entryOf(directory: string): Promise<string> {
  const manifest = join(directory, "package.json");
  const { name, exports } = existsSync(manifest)
    ? JSON.parse(normalizeDocument(await readFileText(manifest)))
    : {};
  return name && exports ? resolveFrom(manifest, name) : createRequire(manifest).resolve(directory);
}

/** The file of an adapter module, found as the user's own project would import it. */
export async function locateModule(place: Place, module: string): Promise<string> {
  const path = typedPath(place, module);
  const found = statSync(path, { throwIfNoEntry: false });
  try {
    if (found) return found.isDirectory() ? await entryOf(path) : path;
    return await resolveFrom(join(place.cwd, "package.json"), module);
  } catch (cause) {
    const problem = found
      ? "its entry point is missing; build it first"
      : "it is no file here, and no installed package";
    throw new BatonError("not-found", `Cannot load the adapter ${module}: ${problem}.`, { cause });
  }
}
