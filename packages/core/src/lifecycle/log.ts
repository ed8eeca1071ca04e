import { appendFileSync, renameSync, statSync } from "node:fs";
import { batonHome, hookLogPath, makePrivateDirectory } from "../store/index.js";
import { clip, type Env, messageOf, oneLine } from "../system/index.js";

const maxLogBytes = 256 * 1024;

/** Records what a hook must not show, where `doctor` will. It never throws. */
export function logHookFailure(env: Env, where: string, error: unknown): void {
  const path = hookLogPath(env);
  try {
    makePrivateDirectory(batonHome(env), ".state");
    if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > maxLogBytes) renameSync(path, `${path}.old`);
    const line = `${new Date().toISOString()} ${where}: ${clip(oneLine(messageOf(error)), 500)}\n`;
    appendFileSync(path, line, { mode: 0o600 });
  } catch {
    // The store cannot be written, which `doctor` finds out for itself.
  }
}
