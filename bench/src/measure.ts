import { type SpawnSyncReturns, spawnSync } from "node:child_process";
import { scriptPath, type User } from "./user.js";

/** One process to time. */
export interface Job {
  command: string[];
  /** Its stdin, made anew for each run. */
  input?(): string;
  /** What it must print, so that a fast failure is never taken for a result. */
  prints?: RegExp;
}

/** Milliseconds. CPU time includes child processes. */
export interface Cost {
  wall: number;
  cpu: number;
}

function run(user: User, job: Job, command: string[]): SpawnSyncReturns<string> {
  const [program = "", ...args] = command;
  const options = { cwd: user.cwd, env: user.env, input: job.input?.() ?? "", maxBuffer: 2 ** 28 };
  const result = spawnSync(program, args, { ...options, encoding: "utf8" });
  if (result.status === 0 && (job.prints?.test(result.stdout) ?? true)) return result;
  const output = result.error?.message ?? result.stderr + result.stdout.slice(0, 2000);
  throw new Error(`${job.command.join(" ")} did not give its result:\n${output}`);
}

function lastLine(text: string): string {
  return text.trimEnd().split("\n").at(-1) ?? "";
}

/** Node cannot tell a child's CPU time, but Bash can. */
function time(user: User, job: Job): Cost {
  const timed = ["bash", "--norc", "-c", 'TIMEFORMAT="%3R %3U %3S"; time "$@"', "bash", ...job.command];
  const [wall = 0, own = 0, system = 0] = lastLine(run(user, job, timed).stderr)
    .split(" ")
    .map(Number);
  return { wall: wall * 1000, cpu: (own + system) * 1000 };
}

function median(values: number[]): number {
  return values.sort((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

function medianCost(costs: Cost[]): Cost {
  return { wall: median(costs.map(({ wall }) => wall)), cpu: median(costs.map(({ cpu }) => cpu)) };
}

/** Runs the two in turn, so that both meet the same load. The first pair only fills the system's caches. */
export function compare(user: User, work: Job, baseline: Job, runs: number): { work: Cost; baseline: Cost } {
  const pairs = Array.from({ length: runs + 1 }, () => [time(user, work), time(user, baseline)] as const);
  const [, ...counted] = pairs;
  return {
    work: medianCost(counted.map(([cost]) => cost)),
    baseline: medianCost(counted.map(([, cost]) => cost)),
  };
}

/** The peak resident memory of a Node job, in MiB. */
export function peakMemory(user: User, job: Job): number {
  const probed = job.command.toSpliced(1, 0, "--require", scriptPath("peak-memory"));
  return Number(lastLine(run(user, job, probed).stderr)) / 1024;
}
