// The entry of `hook.cjs HOST`, which hosts run on every prompt and tool call. It loads almost nothing,
// prints only its answer, and always exits 0.
import { readFileSync, writeSync } from "node:fs";
import { claudeHooks } from "@baton-handoff/adapter-claude/internal/hooks";
import { codexHooks } from "@baton-handoff/adapter-codex/internal/hooks";
import type { Hooks } from "@baton-handoff/core";
import { textAt } from "@baton-handoff/core/internal/kit";
import {
  handleEvent,
  type LifecycleWork,
  logHookFailure,
  type SafetyJob,
} from "@baton-handoff/core/internal/lifecycle";

const hosts: Readonly<Record<string, Hooks>> = { claude: claudeHooks, codex: codexHooks };
const { env } = process;
const [, script = "", host = "", detachedJob] = process.argv;
let where = host;

function report(error: unknown): void {
  logHookFailure(env, where, error);
}

/** A bundle of its own: see build.mjs. */
async function loadWork(): Promise<LifecycleWork> {
  return (await import("./hook-work.js")).createWork(env);
}

const work: LifecycleWork = {
  save: async (job) => (await loadWork()).save(job),
  restore: async (query) => (await loadWork()).restore(query),
  notePickup: async (id) => (await loadWork()).notePickup(id),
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

function readPayload(): Record<string, unknown> {
  const text = readFileSync(0, "utf8").trim();
  try {
    if (text.startsWith("{")) return JSON.parse(text);
  } catch {
    // The parser's message would quote the payload, which may hold a secret.
  }
  throw new Error("The payload on stdin is not a JSON object.");
}

async function run(): Promise<void> {
  if (detachedJob) {
    where = `${host} safety capture`;
    return work.save(JSON.parse(detachedJob));
  }
  const hooks = hosts[host];
  if (!hooks)
    throw new Error(`There are no hooks for this host. Name one of: ${Object.keys(hosts).join(", ")}.`);
  const payload = readPayload();
  where = `${host} ${textAt(payload, "hook_event_name")?.match(/^\w{1,40}$/) ?? "hook"}`;
  const event = hooks.translate(payload, env);
  if (!event) return;
  const reply = await handleEvent(event, { host, hooks, env, work, saveDetached, report });
  const answer = Buffer.from(hooks.answer(payload, reply, env));
  // `process.stdout` costs milliseconds to set up.
  for (let sent = 0; sent < answer.length; ) sent += writeSync(1, answer, sent);
}

process.on("uncaughtException", report);
run().catch(report);
