// The entry of `hook.cjs HOST`, which hosts run on every prompt and tool call. It loads almost nothing,
// prints only its answer, and exits 0. Only with `--wake` may it exit 2: see `Hooks.wakeSignal`.
import { readFileSync, writeSync } from "node:fs";
import { claudeHooks } from "@baton-handoff/adapter-claude/internal/hooks";
import { codexHooks } from "@baton-handoff/adapter-codex/internal/hooks";
import type { Hooks } from "@baton-handoff/core";
import {
  appendHookLog,
  type LifecycleWork,
  runHook,
  runWakeHook,
  type SafetyJob,
} from "@baton-handoff/core/internal/lifecycle";

/** The hooks of the hosts in adapters.ts, which is too large to load here. A test keeps the two in step. */
const hooksByHost: Readonly<Record<string, Hooks>> = { claude: claudeHooks, codex: codexHooks };
const { env } = process;
const [, script = "", host = "", mode, detachedJob = ""] = process.argv;

/** A bundle of its own: see build.mjs. */
async function loadWork(): Promise<LifecycleWork> {
  return (await import("./hook-work.js")).createWork(env);
}

const work: LifecycleWork = {
  save: async (job) => (await loadWork()).save(job),
  restore: async (query) => (await loadWork()).restore(query),
  recordPickup: async (id) => (await loadWork()).recordPickup(id),
  listRecent: async (cwd) => (await loadWork()).listRecent(cwd),
  suggestPass: async (from, cwd) => (await loadWork()).suggestPass(from, cwd),
  findLimit: async (job) => (await loadWork()).findLimit(job),
  logFailure: (where, error) =>
    loadWork().then(
      (loaded) => loaded.logFailure(where, error),
      () => appendHookLog(env, `${where}: The plugin's copy of Baton cannot be loaded. Run: baton install`),
    ),
};

function report(error: unknown): Promise<void> {
  return work.logFailure(mode === "--save" ? `${host} safety capture` : host, error);
}

async function saveDetached(job: SafetyJob, waitMs: number): Promise<void> {
  const { spawn } = await import("node:child_process");
  const args = [script, host, "--save", JSON.stringify(job)];
  const child = spawn(process.execPath, args, { detached: true, stdio: "ignore", windowsHide: true });
  child.on("error", report).unref();
  await new Promise((resolve) => {
    const timer = setTimeout(resolve, waitMs);
    child.on("close", () => resolve(clearTimeout(timer)));
  });
}

/** `process.stdout` costs milliseconds to set up. */
function writeAll(descriptor: number, text: string): void {
  const bytes = Buffer.from(text);
  for (let sent = 0; sent < bytes.length; ) sent += writeSync(descriptor, bytes, sent);
}

async function run(): Promise<void> {
  if (mode === "--save") return work.save(JSON.parse(detachedJob));
  const hooks = hooksByHost[host];
  if (!hooks)
    throw new Error(`There are no hooks for this host. Name one of: ${Object.keys(hooksByHost).join(", ")}.`);
  const input = readFileSync(0, "utf8");
  const setup = { host, hooks, env, work, saveDetached };
  if (mode !== "--wake") return writeAll(1, await runHook(input, setup));
  const signal = await runWakeHook(input, setup);
  writeAll(2, signal);
  if (signal) process.exitCode = 2;
}

process.on("uncaughtException", report);
run().catch(report);
