import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Env } from "../system/index.js";
import { isAscii, replaceFile } from "../system/index.js";
import { batonHome, makePrivateDirectory, stateDirectory } from "./roots.js";

/** That a session was passed on, or that a handoff was picked up. */
export interface Pickup {
  /** The handoff. */
  id: string;
  /** The label of the host that took it, where known. */
  to?: string;
  at: string;
}

/** `passed` is keyed by session id, and `resumed` by handoff id. */
export type PickupKind = "passed" | "resumed";

function pickupName(key: string): string {
  return `${key.replace(isAscii(key) ? /[^A-Za-z0-9-]/g : /[^\p{L}\p{N}-]/gu, "_")}.json`;
}

export function readPickup(env: Env, kind: PickupKind, key: string): Pickup | undefined {
  const path = join(stateDirectory(env), kind, pickupName(key));
  try {
    // Most have none, and a listing asks for thousands.
    return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : undefined;
  } catch {
    return undefined;
  }
}

/** Does nothing where the durable root is read-only, as in a sandbox. */
export async function recordPickup(env: Env, kind: PickupKind, key: string, pickup: Pickup): Promise<void> {
  try {
    const directory = makePrivateDirectory(batonHome(env), ".state", kind);
    await replaceFile(join(directory, pickupName(key)), JSON.stringify(pickup));
  } catch {
    // The handoff itself is safe, so the work goes on.
  }
}
