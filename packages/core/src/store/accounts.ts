import { appendFileSync, readFileSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import type { Env } from "../system/index.js";
import { batonHome, makePrivateDirectory, stateDirectory } from "./roots.js";

/** A host's config folder that a hook has run under. */
export interface AccountFolder {
  host: string;
  /** Absolute, or empty for the folder that the host uses when nothing moves it. */
  folder: string;
}

const fileName = "accounts.tsv";

export function readAccountFolders(env: Env): AccountFolder[] {
  try {
    // A line counts once it has its line break, so a write that was cut short names no folder.
    const lines = readFileSync(join(stateDirectory(env), fileName), "utf8").matchAll(/^([\w-]+)\t(.*)\n/gm);
    return [...lines].map(([, host = "", folder = ""]) => ({ host, folder }));
  } catch {
    return [];
  }
}

/** `folder` is the value of the host's account variable, if that is set. Does nothing where the state is read-only. */
export function noteAccountFolder(env: Env, host: string, folder = ""): void {
  if (folder !== "" && (!isAbsolute(folder) || folder.includes("\n"))) return;
  if (readAccountFolders(env).some((seen) => seen.host === host && seen.folder === folder)) return;
  try {
    const directory = makePrivateDirectory(batonHome(env), ".state");
    appendFileSync(join(directory, fileName), `\n${host}\t${folder}\n`, { mode: 0o600 });
  } catch {
    // The session is still found from a shell that has the variable.
  }
}
