import { existsSync, readFileSync, rmSync } from "node:fs";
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

export interface PassRecord extends Pickup {
  /** Tells whether the session has taken a turn since. */
  turnMark?: string;
}

/** The folders of a record, and then its name without the extension. */
type Key = readonly string[];

function plainName(text: string): string {
  return text.replace(isAscii(text) ? /[^A-Za-z0-9-]/g : /[^\p{L}\p{N}-]/gu, "_");
}

/** Two ids never share a name, even on a file system that ignores case. */
function exactName(text: string): string {
  return text.replace(/[^a-z0-9-]/g, (character) => `_${character.charCodeAt(0).toString(16)}_`);
}

/** Earlier versions knew a session by its id alone, and so does a handoff that names no host. */
function passedKey(host: string | undefined, sessionId: string): Key {
  return host ? ["passed", exactName(host), exactName(sessionId)] : ["passed", plainName(sessionId)];
}

function pathOf(env: Env, key: Key): string {
  return `${join(stateDirectory(env), ...key)}.json`;
}

function read(env: Env, key: Key): Pickup | undefined {
  const path = pathOf(env, key);
  try {
    // Most have none, and a listing asks for thousands.
    return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : undefined;
  } catch {
    return undefined;
  }
}

/** Does nothing where the durable root is read-only, as in a sandbox. */
async function record(env: Env, key: Key, pickup: Pickup): Promise<void> {
  try {
    const directory = makePrivateDirectory(batonHome(env), ".state", ...key.slice(0, -1));
    await replaceFile(join(directory, `${key.at(-1)}.json`), JSON.stringify(pickup));
  } catch {
    // The handoff itself is safe, so the work goes on.
  }
}

/** When the session was last passed on. */
export function readPassed(env: Env, host: string, sessionId: string): PassRecord | undefined {
  return read(env, passedKey(host, sessionId)) ?? read(env, passedKey(undefined, sessionId));
}

export function recordPassed(
  env: Env,
  host: string | undefined,
  sessionId: string,
  pickup: PassRecord,
): Promise<void> {
  return record(env, passedKey(host, sessionId), pickup);
}

/** When the handoff was last picked up. */
export function readResumed(env: Env, id: string): Pickup | undefined {
  return read(env, ["resumed", plainName(id)]);
}

export function recordResumed(env: Env, pickup: Pickup): Promise<void> {
  return record(env, ["resumed", plainName(pickup.id)], pickup);
}

/** A deleted handoff's id can be given to another, which has not been picked up. */
export function forgetResumed(env: Env, id: string): void {
  rmSync(pathOf(env, ["resumed", plainName(id)]), { force: true });
}

/** The handoff that a pass saved, by a hash of what it was made from. `at` is the handoff's own time. */
export function readCaptured(env: Env, hash: string): Pickup | undefined {
  return read(env, ["captured", hash]);
}

export function recordCaptured(env: Env, hash: string, saved: Pickup): Promise<void> {
  return record(env, ["captured", hash], saved);
}
