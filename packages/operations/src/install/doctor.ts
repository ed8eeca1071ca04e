import { accessSync, constants, existsSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import type { Check } from "@baton-handoff/core";
import { batonHome, hookLogPath, isOwnDirectory } from "@baton-handoff/core/internal/store";
import { readSettings } from "@baton-handoff/core/internal/store/settings";
import { countOf, fileError, findProgram, messageOf } from "@baton-handoff/core/internal/system";
import { redactText } from "@baton-handoff/core/redaction";
import { adaptersWith, type Context } from "../context.js";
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

export async function doctor(context: Context): Promise<Diagnosis> {
  const own = [
    checkStore(context),
    ...checkSettings(context),
    ...checkGit(context),
    ...checkHookLog(context),
  ];
  const hosts = adaptersWith(context, "install").map(async ({ name, install }) => {
    const found = await install
      .check(installRequest(context, name))
      .catch((error): Check[] => [{ status: "problem", message: messageOf(error) }]);
    return found.map((check) => ({ subject: name, ...check }));
  });
  const checks = [
    ...own.map((check) => ({ subject: "baton", ...check })),
    ...(await Promise.all(hosts)).flat(),
  ];
  return { healthy: checks.every(({ status }) => status !== "problem"), checks };
}
