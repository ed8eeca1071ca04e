// What a host keeps beside its sessions: small files and the locks of its processes.

import { readFileSync } from "node:fs";
import { systemCode } from "../system/index.js";

/** The text of a small file, or nothing if it is missing or cannot be read. */
export function readSideFile(path: string): string {
  try {
    return new TextDecoder().decode(readFileSync(path));
  } catch {
    return "";
  }
}

/** Whether a process with this id exists, as one that a lock file names. */
export function isRunning(pid: unknown): boolean {
  if (typeof pid !== "number" || !Number.isInteger(pid) || pid <= 0) return false;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return systemCode(error) === "EPERM";
  }
}
