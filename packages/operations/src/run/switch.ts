import { existsSync, readFileSync, rmSync, unlinkSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import { labelOf } from "@baton-handoff/core/internal/adapter";
import { fileError, replaceFile } from "@baton-handoff/core/internal/system";
import * as z from "zod/mini";
import { adapterNamed, type Context } from "../context.js";
import { hasLaunchId } from "../launch/processes.js";
import { budgetOf } from "../saving/save.js";
import { loadSource } from "../sources/load.js";
import { findNamed } from "../sources/named.js";
import { findFile } from "../sources/read.js";
import { checkHost } from "./hosts.js";
import { readState, runVariable } from "./record.js";

const patienceMs = 10_000;

const requestSchema = z.object({
  host: z.string(),
  source: z.optional(z.string()),
  focus: z.optional(z.string()),
  budget: z.optional(z.number()),
  acceptDrift: z.optional(z.boolean()),
  args: z.optional(z.readonly(z.array(z.string()))),
});

/** As for `pass`. Without a source, the work is the session that the run is in. */
export type SwitchOptions = z.infer<typeof requestSchema>;

function requestPath(record: string): string {
  return `${record}.switch`;
}

/** Removes a file, and tells whether this call was the one that did. */
function claim(path: string): boolean {
  try {
    unlinkSync(path);
    return true;
  } catch {
    return false;
  }
}

/** The switch that a process inside the run has asked for, if one has. Taking it answers that process. */
export function takeSwitch(record: string): SwitchOptions | undefined {
  const path = requestPath(record);
  if (!existsSync(path)) return undefined;
  try {
    const request = requestSchema.parse(JSON.parse(readFileSync(path, "utf8")));
    return claim(path) ? request : undefined;
  } catch {
    rmSync(path, { force: true });
    return undefined;
  }
}

/**
 * From inside a run, has the run end its host and carry on in another. Returns that host's label, or
 * undefined when this process is in no run or the host is not one that Baton starts.
 */
export async function switchRun(context: Context, options: SwitchOptions): Promise<string | undefined> {
  const record = context.env[runVariable];
  const launchId = record && readState(record)?.launchId;
  // A job that outlived an earlier host of the run has the variable too.
  if (!record || !launchId || !hasLaunchId(context.env, launchId)) return undefined;
  const host = adapterNamed(context, options.host, "name");
  if (host.deliver?.kind !== "launch" || !host.sessions) return undefined;

  // A mistake must show while the user's host is still there.
  await checkHost(context, host.name, { args: options.args?.length ? options.args : undefined });
  const source = options.source && (findFile(context, options.source) ?? options.source);
  const named = source ? await findNamed(context, { source, words: ["pass", host.name] }) : undefined;
  if (named && "source" in named) await loadSource(context, named.source);
  budgetOf(context, options.budget);

  const path = requestPath(record);
  const request = requestSchema.parse({ ...options, host: host.name, source });
  await replaceFile(path, JSON.stringify(request)).catch((cause) => {
    throw fileError("write", path, cause);
  });
  const began = performance.now();
  while (existsSync(path) && performance.now() - began < patienceMs) await pause(25);
  // A request that is still there was left by a run that has been killed.
  return claim(path) ? undefined : labelOf(host);
}
