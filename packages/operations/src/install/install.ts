import { existsSync, readdirSync, statSync } from "node:fs";
import { BatonError, type BundledFile, type InstallPlan } from "@baton-handoff/core";
import { findProgram, messageOf, realPath, typedPath } from "@baton-handoff/core/internal/system";
import { adapterNamed, adaptersWith, type Context } from "../context.js";
import { installRequest } from "./request.js";
import { applyStep, describeStep } from "./steps.js";

export interface InstallOptions {
  /** Return the plan and change nothing. */
  dryRun?: boolean;
  /** Install the skill without hooks. */
  skillOnly?: boolean;
  /** Only write the self-contained plugin to this directory, which must be new or empty. */
  out?: string;
}

export interface Installed {
  host: string;
  dryRun: boolean;
  /** What was done, or would be. */
  steps: string[];
  /** What the user should know or do next. */
  notes: string[];
}

function planBundle(directory: string, files: readonly BundledFile[]): InstallPlan {
  if (existsSync(directory) && !(statSync(directory).isDirectory() && readdirSync(directory).length === 0)) {
    throw new BatonError(
      "exists",
      `${directory} is not empty, and Baton never overwrites. Name a new directory.`,
    );
  }
  return { steps: [{ kind: "directory", path: realPath(directory), files }], notes: [] };
}

async function carryOut(
  context: Context,
  host: string,
  plan: InstallPlan,
  dryRun = false,
): Promise<Installed> {
  for (const step of dryRun ? [] : plan.steps) await applyStep(step, context);
  return { host, dryRun, steps: plan.steps.map(describeStep), notes: plan.notes };
}

export async function install(
  context: Context,
  host: string,
  options: InstallOptions = {},
): Promise<Installed> {
  const { name, install: installer } = adapterNamed(context, host, "install");
  const request = installRequest(context, name, options.skillOnly);
  const plan =
    options.out === undefined
      ? await installer.plan(request)
      : planBundle(typedPath(context, options.out), installer.bundle(request));
  return carryOut(context, name, plan, options.dryRun);
}

export async function uninstall(
  context: Context,
  host: string,
  options: { dryRun?: boolean } = {},
): Promise<Installed> {
  const { name, install: installer } = adapterNamed(context, host, "install");
  return carryOut(context, name, await installer.planRemoval(installRequest(context, name)), options.dryRun);
}

export interface Refreshed {
  /** Each plugin that was installed, and is now current. */
  refreshed: Installed[];
  /** The hosts that could not be refreshed. `warnings` has the causes. */
  failed: string[];
  /** The hosts on PATH that have no plugin yet. */
  available: string[];
  warnings: string[];
}

/** Installs this Baton's plugin wherever one is installed already, with or without hooks as before. */
export async function refreshPlugins(
  context: Context,
  options: { dryRun?: boolean } = {},
): Promise<Refreshed> {
  const result: Refreshed = { refreshed: [], failed: [], available: [], warnings: [] };
  // One at a time, as two accounts of a host may share files.
  for (const { name, deliver, install: installer } of adaptersWith(context, "install")) {
    const request = installRequest(context, name);
    try {
      const checks = await installer.check(request);
      if (checks.length > 0 && checks.every(({ status }) => status !== "absent")) {
        const skillOnly = installer.isSkillOnly?.(request);
        result.refreshed.push(await install(context, name, { dryRun: options.dryRun, skillOnly }));
      } else if (deliver?.kind === "launch" && findProgram(deliver.program, context.env)) {
        result.available.push(name);
      }
    } catch (error) {
      result.failed.push(name);
      result.warnings.push(`${name} was not refreshed. ${messageOf(error)}`);
    }
  }
  return result;
}
