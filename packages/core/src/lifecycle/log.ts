import { appendFileSync, renameSync, statSync } from "node:fs";
import { safeLine } from "../redaction/index.js";
import { batonHome, hookLogPath, makePrivateDirectory } from "../store/index.js";
import { type Env, messageOf } from "../system/index.js";

const maxLogBytes = 256 * 1024;

/** Adds a line that is known to hold no secret to the log that `doctor` shows. It never throws. */
export function appendHookLog(env: Env, line: string): void {
  const path = hookLogPath(env);
  try {
    makePrivateDirectory(batonHome(env), ".state");
    if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > maxLogBytes) renameSync(path, `${path}.old`);
    appendFileSync(path, `${new Date().toISOString()} ${line}\n`, { mode: 0o600 });
  } catch {
    // The store cannot be written, which `doctor` finds out for itself.
  }
}

/** Records what a hook must not show. Redaction is too large for the hook's own bundle: see `LifecycleWork.logFailure`. */
export function logHookFailure(env: Env, where: string, error: unknown): void {
  appendHookLog(env, safeLine(`${where}: ${messageOf(error)}`, 600));
}
