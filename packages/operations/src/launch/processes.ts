import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import type { Env } from "@baton-handoff/core";
import { escapeRegExp, runProgram } from "@baton-handoff/core/internal/system";

/** Holds the id of each launch that a process descends from. It finds a job that has left its parent. */
const launchVariable = "BATON_LAUNCH";
const graceMs = 3000;

/** A host's process and all that it started. */
export interface ProcessTree {
  /** Absent once the host has exited, as the number may then be another program's. */
  pid?: number;
  launchId: string;
}

interface ProcessRow {
  pid: number;
  parent: number;
  group: number;
  carries(launchId: string): boolean;
  commandLine(): string;
}

export function withLaunchId(env: Env, launchId: string): Env {
  return { ...env, [launchVariable]: [env[launchVariable], launchId].filter(Boolean).join(",") };
}

export function hasLaunchId(env: Env, launchId: string): boolean {
  return env[launchVariable]?.split(",").includes(launchId) ?? false;
}

function readProc(pid: string, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "latin1");
  } catch {
    // It has ended, or is another user's.
    return "";
  }
}

/** The program's name comes in brackets before these fields, and may itself hold any character. */
function fieldsOf(pid: string): string[] {
  return readProc(pid, "stat")
    .replace(/^.*\) /s, "")
    .split(" ");
}

function startOf(fields: string[]): number {
  return Number(fields[19] ?? 0);
}

/** What tells a living process from a later one with its number. Undefined once it has ended. */
export function birthOf(pid: number): string | undefined {
  if (!sendSignal(pid, 0)) return undefined;
  if (process.platform !== "linux") return "";
  const fields = fieldsOf(String(pid));
  return fields[0] === "Z" ? undefined : String(startOf(fields));
}

function listFromProc(since: string): ProcessRow[] {
  const earliest = startOf(fieldsOf(since));
  return readdirSync("/proc").flatMap((name) => {
    const fields = /^\d+$/.test(name) ? fieldsOf(name) : [];
    const [state, parent, group] = fields;
    if (!parent || state === "Z" || startOf(fields) < earliest) return [];
    const carries = (launchId: string): boolean => readProc(name, "environ").includes(launchId);
    const commandLine = (): string => readProc(name, "cmdline").replaceAll("\0", " ");
    return [{ pid: Number(name), parent: Number(parent), group: Number(group), carries, commandLine }];
  });
}

async function listFromPs(): Promise<ProcessRow[]> {
  const withEnvironment = process.platform === "darwin" ? "-E" : "-e";
  const args = ["-A", "-ww", withEnvironment, "-o", "pid=,ppid=,pgid=,stat=,command="];
  const { stdout } = await runProgram("/bin/ps", args, { cwd: "/", env: {} });
  return [...stdout.matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z ]\S* +(.*)$/gm)].map(
    ([line, pid, parent, group, command = ""]) => ({
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      carries: (launchId) => line.includes(launchId),
      commandLine: () => command,
    }),
  );
}

/** The living processes, on Linux only those that are no older than `since`. */
async function listProcesses(since: number | undefined): Promise<ProcessRow[]> {
  if (process.platform === "win32") return [];
  return process.platform === "linux" ? listFromProc(String(since)) : listFromPs();
}

function withDescendants(rows: readonly ProcessRow[], roots: readonly number[]): number[] {
  const found = new Set(roots);
  for (const pid of found) for (const row of rows) if (row.parent === pid) found.add(row.pid);
  return [...found];
}

/** A process and those below it, parents first. */
export async function listDescendants(pid: number): Promise<number[]> {
  return withDescendants(await listProcesses(pid), [pid]);
}

/** Whether any process of the launch is left. */
export async function isLaunchAlive(launchId: string): Promise<boolean> {
  return (await listProcesses(undefined)).some((row) => row.carries(launchId));
}

function worksIn(pid: number, directory: string): boolean {
  try {
    return process.platform !== "linux" || readlinkSync(`/proc/${pid}/cwd`) === directory;
  } catch {
    return false;
  }
}

/** Whether a copy of the program that is not below `pid` runs in the directory, or where Baton cannot tell. */
export async function runsElsewhere(program: string, directory: string, pid: number): Promise<boolean> {
  const rows = await listProcesses(undefined);
  const own = withDescendants(rows, [pid]);
  const named = new RegExp(`(^|/)${escapeRegExp(program)}( |$)`);
  return rows.some(
    (row) => !own.includes(row.pid) && worksIn(row.pid, directory) && named.test(row.commandLine()),
  );
}

export function sendSignal(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}

/** Signals a process and what it runs in its own process group: a wrapper's program, but not a daemon. */
export async function signalForeground(pid: number, signal: NodeJS.Signals): Promise<void> {
  const rows = await listProcesses(pid);
  const group = rows.find((row) => row.pid === pid)?.group;
  const inGroup = rows.filter((row) => row.group === group);
  for (const one of withDescendants(inGroup, [pid])) sendSignal(one, signal);
}

/**
 * Asks every process of the tree to end, kills those that have not after three seconds, and resolves
 * when none is left. An interactive host shares Baton's process group, so the group cannot be signalled.
 * `since` is a living process that is older than all of them, if one is known.
 */
export async function endProcesses({ pid, launchId }: ProcessTree, since?: number): Promise<void> {
  if (process.platform === "win32") {
    if (pid) await runProgram("taskkill", ["/pid", String(pid), "/t", "/f"], { cwd: ".", env: process.env });
    return;
  }
  const asked = new Set<number>();
  const began = performance.now();
  // A process that cannot be killed, such as one that runs as root, must not hold Baton for ever.
  while (performance.now() - began < 2 * graceMs) {
    const rows = await listProcesses(since);
    const roots = rows.filter((row) => row.pid === pid || asked.has(row.pid) || row.carries(launchId));
    const left = withDescendants(
      rows,
      roots.map((row) => row.pid),
    ).filter((one) => one !== process.pid);
    if (left.length === 0) return;
    for (const one of left) {
      if (performance.now() - began > graceMs) sendSignal(one, "SIGKILL");
      else if (!asked.has(one)) sendSignal(one, "SIGTERM");
      asked.add(one);
    }
    await pause(50);
  }
}
