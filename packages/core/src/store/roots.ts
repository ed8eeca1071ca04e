import { lstatSync } from "node:fs";
import { join, resolve } from "node:path";
import {
  BatonError,
  type Env,
  homeDirectory,
  makeDirectory,
  systemTempDirectory,
  tempDirectory,
  typedPath,
  userId,
} from "../system/index.js";

export interface StoreRoot {
  path: string;
  /** The system may empty it. */
  temporary: boolean;
  /** Only read: it belongs to a host's sandbox. */
  foreign: boolean;
}

/** The durable root. */
export function batonHome(env: Env): string {
  if (env.BATON_HOME) return typedPath({ cwd: ".", env }, env.BATON_HOME);
  const platformBase = process.platform === "win32" ? env.LOCALAPPDATA : undefined;
  return resolve(env.XDG_STATE_HOME || platformBase || join(homeDirectory(env), ".local", "state"), "baton");
}

/** Bookkeeping that can be lost without losing a handoff. */
export function stateDirectory(env: Env): string {
  return join(batonHome(env), ".state");
}

/** Where hooks record the failures that they must not show. `doctor` reads it. */
export function hookLogPath(env: Env): string {
  return join(stateDirectory(env), "hooks.log");
}

/** Every root in order of preference, whether it exists or not. */
export function storeRoots(env: Env, sandboxTemps: readonly string[] = []): StoreRoot[] {
  const inTemp = (temp: string): string => resolve(temp, `baton-${userId()}`);
  const roots = [
    { path: batonHome(env), temporary: false, foreign: false },
    ...[systemTempDirectory(env), tempDirectory(env)].map((temp) => ({
      path: inTemp(temp),
      temporary: true,
      foreign: false,
    })),
    ...sandboxTemps.map((temp) => ({ path: inTemp(temp), temporary: true, foreign: true })),
  ];
  return roots.filter((root, index) => roots.findIndex(({ path }) => path === root.path) === index);
}

/** A real directory that this user owns. Anyone can plant a link or a directory in a shared place. */
export function isOwnDirectory(path: string): boolean {
  try {
    const stats = lstatSync(path);
    return stats.isDirectory() && (process.geteuid === undefined || stats.uid === process.geteuid());
  } catch {
    return false;
  }
}

/** Creates each level of `root/…names` as private, and returns the last. */
export function makePrivateDirectory(root: string, ...names: string[]): string {
  let path = root;
  for (const name of ["", ...names]) {
    path = join(path, name);
    makeDirectory(path, 0o700);
    if (!isOwnDirectory(path)) {
      throw new BatonError("unwritable", `Cannot write ${path}: it is a link, or belongs to someone else.`);
    }
  }
  return path;
}
