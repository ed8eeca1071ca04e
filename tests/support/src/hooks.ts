// These are imported by path, as every package's tests depend on this package.
import { adapters } from "../../../apps/cli/src/adapters.js";
import { runHook, runWakeHook, type SafetyJob } from "../../../packages/core/src/lifecycle/index.js";
import { createLifecycleWork } from "../../../packages/operations/src/internal.js";
import { libraryFor } from "./library.js";
import type { Scratch } from "./scratch.js";

function setUp(host: string, env: Scratch["env"]) {
  const hooks = adapters.find(({ name }) => name === host)?.hooks;
  if (!hooks) throw new Error(`${host} has no hooks.`);
  const work = createLifecycleWork({ adapters, env });
  const saveDetached = (job: SafetyJob) =>
    work.save(job).catch((error) => work.logFailure(`${host} safety capture`, error));
  return { host, hooks, env, work, saveDetached };
}

/** Runs a host's hook in the test's own process, and returns what it printed, parsed. A detached save is awaited. */
export async function callHook(host: string, env: Scratch["env"], payload: object | string) {
  const printed = await runHook(
    typeof payload === "string" ? payload : JSON.stringify(payload),
    setUp(host, env),
  );
  return printed ? JSON.parse(printed) : undefined;
}

/** The signal with which the second hook of a failure wakes the host. Empty when it does not. */
export function callWakeHook(host: string, env: Scratch["env"], payload: object) {
  return runWakeHook(JSON.stringify(payload), setUp(host, env));
}

/** What a hook gives the model. Empty when it prints nothing. */
export async function hookContext(
  host: string,
  env: Scratch["env"],
  payload: object | string,
): Promise<string> {
  const answer = await callHook(host, env, payload);
  return answer ? answer.hookSpecificOutput.additionalContext : "";
}

/** What `doctor` finds with no host on PATH, a line for each check. */
export async function diagnose(user: Scratch) {
  const { checks } = await libraryFor(user, { env: { PATH: "" } }).doctor();
  return checks.map(({ status, message }) => `${status} ${message}`).join("\n");
}
