// The entry of `hook.cjs HOST`, which hosts run on every prompt and tool call. It loads almost nothing,
// prints only its answer, and always exits 0.
import { readFileSync, writeSync } from "node:fs";
import { claudeHooks } from "@baton-handoff/adapter-claude/internal/hooks";
import { codexHooks } from "@baton-handoff/adapter-codex/internal/hooks";
import type { Hooks } from "@baton-handoff/core";
import {
  type LifecycleWork,
  logHookFailure,
  runHook,
  type SafetyJob,
} from "@baton-handoff/core/internal/lifecycle";

/** The hooks of the hosts in adapters.ts, which is too large to load here. A test keeps the two in step. */
const hooksByHost: Readonly<Record<string, Hooks>> = { claude: claudeHooks, codex: codexHooks };
const { env } = process;
const [, script = "", host = "", detachedJob] = process.argv;

function report(error: unknown): void {
  logHookFailure(env, detachedJob ? `${host} safety capture` : host, error);
}

/** A bundle of its own: see build.mjs. */
async function loadWork(): Promise<LifecycleWork> {
  return (await import("./hook-work.js")).createWork(env);
}

const work: LifecycleWork = {
  save: async (job) => (await loadWork()).save(job),
  restore: async (query) => (await loadWork()).restore(query),
  recordPickup: async (id) => (await loadWork()).recordPickup(id),
  listRecent: async (cwd) => (await loadWork()).listRecent(cwd),
};

async function saveDetached(job: SafetyJob, waitMs: number): Promise<void> {
  const { spawn } = await import("node:child_process");
  const args = [script, host, JSON.stringify(job)];
  const child = spawn(process.execPath, args, { detached: true, stdio: "ignore", windowsHide: true });
  child.on("error", report).unref();
  await new Promise((resolve) => {
    const timer = setTimeout(resolve, waitMs);
    child.on("close", () => resolve(clearTimeout(timer)));
  });
}

async function run(): Promise<void> {
  if (detachedJob) return work.save(JSON.parse(detachedJob));
  const hooks = hooksByHost[host];
  if (!hooks)
    throw new Error(`There are no hooks for this host. Name one of: ${Object.keys(hooksByHost).join(", ")}.`);
  const input = readFileSync(0, "utf8");
  const answer = Buffer.from(await runHook(input, { host, hooks, env, work, saveDetached }));
  // `process.stdout` costs milliseconds to set up.
  for (let sent = 0; sent < answer.length; ) sent += writeSync(1, answer, sent);
}

process.on("uncaughtException", report);
run().catch(report);
