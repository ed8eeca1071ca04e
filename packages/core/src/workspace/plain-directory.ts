import { join } from "node:path";
import { entriesOf } from "../system/index.js";
import { hashFile } from "./hashing.js";
import type { Change } from "./tree.js";

/** Outside git, a directory with more entries than this gets no fingerprint. */
const maxEntries = 2000;

const generatedFolders = new Set(["node_modules", "__pycache__", "venv"]);

/** Every file outside hidden and generated folders, or undefined when there are too many. */
export function readPlainDirectory(root: string): Change[] | undefined {
  const files: string[] = [];
  const folders = [""];
  for (const folder of folders) {
    for (const entry of entriesOf(join(root, folder))) {
      const path = folder + entry.name;
      if (!entry.isDirectory()) files.push(path);
      else if (!entry.name.startsWith(".") && !generatedFolders.has(entry.name)) folders.push(`${path}/`);
    }
    if (files.length + folders.length > maxEntries) return undefined;
  }
  return files.map((path) => ({ path, state: "new", ...hashFile(root, path) }));
}
