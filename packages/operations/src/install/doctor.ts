import { accessSync, constants, existsSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import type { Check, Host } from "@baton-handoff/core";
import { labelOf } from "@baton-handoff/core/internal/adapter";
import { batonHome, hookLogPath, isOwnDirectory } from "@baton-handoff/core/internal/store";
import { readSettings } from "@baton-handoff/core/internal/store/settings";
import { countOf, fileError, findProgram, messageOf, runProgram } from "@baton-handoff/core/internal/system";
import { redactText } from "@baton-handoff/core/redaction";
import type { Context } from "../context.js";
import { installRequest } from "./request.js";

export interface Diagnosis {
  /** False when any check found a problem. */
  healthy: boolean;
  /** `subject` is a host's name, or `baton`. */
  checks: (Check & { subject: string })[];
}

function checkStore({ env, store }: Context): Check {
  const home = batonHome(env);
  const fix = "Set BATON_HOME to a directory of your own. Until then, handoffs go to a temporary one.";
  if (existsSync(home) && !isOwnDirectory(home)) {
    return { status: "problem", message: `The store ${home} is a link, a file or someone else's.`, fix };
  }
  let existing = home;
  while (!existsSync(existing)) existing = dirname(existing);
  try {
    accessSync(`${existing}/.`, constants.W_OK);
  } catch (error) {
    return { status: "problem", message: fileError("write", home, error).message, fix };
  }
  return { status: "ok", message: `The store ${home} holds ${countOf(store.list().length, "handoff")}.` };
}

function checkSettings({ env }: Context): Check[] {
  try {
    readSettings(env);
    return [];
  } catch (error) {
    return [{ status: "problem", message: messageOf(error) }];
  }
}

function checkGit({ env }: Context): Check[] {
  if (findProgram("git", env)) return [];
  return [
    {
      status: "warning",
      message: "git is not on PATH, so handoffs record no branch or commit.",
      fix: "Install git.",
    },
  ];
}

function checkHookLog({ env }: Context): Check[] {
  const path = hookLogPath(env);
  const lines = existsSync(path) ? readFileSync(path, "utf8").split("\n").filter(Boolean) : [];
  if (lines.length === 0) return [];
  const latest = redactText(lines.slice(-5).join("\n")).text;
  const message = `Hooks logged ${countOf(lines.length, "failure")}. The latest:\n${latest}`;
  return [{ status: "warning", message, fix: `Once the cause is mended, delete ${path}` }];
}

function versionIn(text: string): number[] | undefined {
  return /(\d+)\.(\d+)\.(\d+)/.exec(text)?.slice(1).map(Number);
}

function isOlder(version: readonly number[], than: readonly number[]): boolean {
  return (
    (version.map((part, index) => part - (than[index] ?? 0)).find((difference) => difference !== 0) ?? 0) < 0
  );
}

/** A program that gives no version is left to the host's own checks. A profile runs the same program as its host. */
async function checkVersion({ cwd, env }: Context, host: Host): Promise<Check[]> {
  const { deliver, oldestSupported, profileOf } = host;
  const program = deliver?.kind === "launch" && findProgram(deliver.program, env);
  if (!program || !oldestSupported || profileOf) return [];
  const answer = await runProgram(program, ["--version"], { cwd, env, timeoutMs: 20_000 }).catch(
    () => undefined,
  );
  const version = versionIn(answer?.stdout ?? "");
  if (!version || !isOlder(version, versionIn(oldestSupported.version) ?? [])) return [];
  const message = `${labelOf(host)} ${version.join(".")} is older than ${oldestSupported.version}, the oldest that Baton supports. ${oldestSupported.lost}`;
  return [{ status: "warning", message, fix: `Update ${labelOf(host)}.` }];
}

async function checkInstallation(context: Context, { name, install }: Host): Promise<Check[]> {
  try {
    return (await install?.check(installRequest(context, name))) ?? [];
  } catch (error) {
    return [{ status: "problem", message: messageOf(error) }];
  }
}

export async function doctor(context: Context): Promise<Diagnosis> {
  const own = [
    checkStore(context),
    ...checkSettings(context),
    ...checkGit(context),
    ...checkHookLog(context),
  ];
  const hosts = context.adapters.map(async (host) => {
    const found = await Promise.all([checkVersion(context, host), checkInstallation(context, host)]);
    return found.flat().map((check) => ({ subject: host.name, ...check }));
  });
  const checks = [
    ...own.map((check) => ({ subject: "baton", ...check })),
    ...(await Promise.all(hosts)).flat(),
  ];
  return { healthy: checks.every(({ status }) => status !== "problem"), checks };
}
