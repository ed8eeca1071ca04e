import { randomUUID } from "node:crypto";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Env } from "@baton-handoff/core";
import { batonHome, makePrivateDirectory, stateDirectory } from "@baton-handoff/core/internal/store";
import { entriesOf, fileError, replaceFile } from "@baton-handoff/core/internal/system";
import * as z from "zod/mini";
import { birthOf } from "../launch/processes.js";

/** The path of a run's record, given to its hosts. Baton's hooks and `pass` know by it that they are inside a run. */
export const runVariable = "BATON_RUN";

const recordSchema = z.object({
  pid: z.int().check(z.positive()),
  /** Tells that process from a later one with the same number. */
  birth: z.string(),
  /** The hosts, in order of preference. */
  hosts: z.array(z.string()),
  /** The top of the tree that the run began in. */
  root: z.string(),
  /** The mark on the processes of the host that is at work. */
  launchId: z.optional(z.uuid()),
  /** The session that the host is in. */
  current: z.optional(z.object({ host: z.string(), id: z.string() })),
  /** The session that held the work before. */
  previous: z.optional(z.object({ host: z.string(), id: z.string() })),
});

export type RunState = z.infer<typeof recordSchema>;

/** A record, and whether its Baton still runs. One that does not was killed. */
export type ListedRun = RunState & { path: string; isGoing: boolean };

export function readState(path: string): RunState | undefined {
  try {
    return recordSchema.parse(JSON.parse(readFileSync(path, "utf8")));
  } catch {
    return undefined;
  }
}

/** The records of the runs that are going, and of those that were killed. Oldest first. */
export function listRuns(env: Env): ListedRun[] {
  const folder = join(stateDirectory(env), "runs");
  const names = entriesOf(folder).map(({ name }) => name);
  return names.sort().flatMap((name) => {
    const path = join(folder, name);
    const state = name.endsWith(".json") ? readState(path) : undefined;
    return state ? [{ ...state, path, isGoing: birthOf(state.pid) === state.birth }] : [];
  });
}

/** What a run keeps on disk while it lasts, for other runs and for `pass`. */
export class RunRecord {
  readonly path: string;
  private readonly env: Env;
  private state: RunState;

  constructor(env: Env, root: string, hosts: string[]) {
    const folder = join(stateDirectory(env), "runs");
    this.path = join(folder, `${Date.now()}-${randomUUID()}.json`);
    this.env = env;
    this.state = { pid: process.pid, birth: birthOf(process.pid) ?? "", hosts, root };
    try {
      makePrivateDirectory(batonHome(env), ".state", "runs");
      writeFileSync(this.path, JSON.stringify(this.state), { mode: 0o600 });
    } catch (cause) {
      throw fileError("write", folder, cause);
    }
  }

  async update(changes: Partial<RunState>): Promise<void> {
    const before = JSON.stringify(this.state);
    this.state = { ...this.state, ...changes };
    const text = JSON.stringify(this.state);
    // A full disk must not end the work.
    if (text !== before) await replaceFile(this.path, text).catch(() => undefined);
  }

  /** The ids of the sessions that other runs are in. */
  taken(): string[] {
    const others = listRuns(this.env).filter(({ path, isGoing }) => isGoing && path !== this.path);
    return others.flatMap(({ current }) => current?.id ?? []);
  }

  remove(): void {
    rmSync(this.path, { force: true });
  }
}
