import { BatonError } from "@baton-handoff/core";
import { labelOf } from "@baton-handoff/core/internal/adapter";
import { safeLine } from "@baton-handoff/core/internal/redaction";
import { readSettings } from "@baton-handoff/core/internal/store/settings";
import { messageOf } from "@baton-handoff/core/internal/system";
import type { Context } from "../context.js";
import { type LaunchingHost, removeTemporary, type StartOptions, startRequest } from "../launch/start.js";
import type { SessionHost } from "../sessions/list.js";
import { didYouMean } from "../spelling.js";
import type { RunState } from "./record.js";
import type { RunOptions } from "./types.js";

/** A host that Baton can start, and whose limit it can see. */
export type RunHost = LaunchingHost & SessionHost;

function argsCommand(name: string): string {
  return `baton config set args.${name} -- ARGUMENTS`;
}

export function runHost(context: Context, name: string): RunHost {
  const able = context.adapters.filter(
    (host): host is RunHost => host.deliver?.kind === "launch" && host.sessions !== undefined,
  );
  const host = able.find((each) => each.name === name.toLowerCase());
  if (host) return host;
  if (name.startsWith("-")) {
    throw new BatonError("usage", `In a run, each host has its own arguments: ${argsCommand("HOST")}`);
  }
  const names = able.map((each) => each.name);
  const advice = /\s/.test(name)
    ? "Give the work with --prompt TEXT."
    : `${didYouMean(name, names)}A host must be one of: ${names.join(", ")}.`;
  throw new BatonError("usage", `Baton cannot run ${safeLine(name)}. ${advice}`);
}

/** Throws unless the host could start here. What its launcher warns of goes to `context.warn`. */
export async function checkHost(
  context: Context,
  name: string,
  choices: Pick<StartOptions, "headless" | "args">,
): Promise<void> {
  const host = runHost(context, name);
  const request = startRequest(context, host, { ...choices, supervised: true, prompt: "Carry on." });
  try {
    const launch = await host.deliver.start?.(request);
    if (launch) removeTemporary(launch);
    launch?.warnings.forEach(context.warn);
    if (launch?.warnings.length) {
      context.warn(`To give ${labelOf(host)} arguments in a run: ${argsCommand(host.name)}`);
    }
    await host.deliver.check?.({ ...request, env: { ...request.env, ...launch?.env } });
  } catch (cause) {
    const code = cause instanceof BatonError ? cause.code : "host";
    throw new BatonError(code, `${labelOf(host)} cannot start here: ${messageOf(cause)}`, { cause });
  }
}

function findMistake({ prompt, from, headless, maxLegs, until }: RunOptions): string | undefined {
  if (prompt !== undefined && from !== undefined) {
    return "Give --prompt for new work, or --from to continue some, but not both.";
  }
  if (prompt?.trim() === "" || from === "") return `${from === "" ? "--from" : "--prompt"} is empty.`;
  if (headless && prompt === undefined && from === undefined) {
    return "A headless run needs its work: add --prompt TEXT, or --from SOURCE.";
  }
  if (maxLegs !== undefined && !(Number.isInteger(maxLegs) && maxLegs >= 1)) {
    return "--max-legs must be a whole number, 1 or more.";
  }
  return until && !(until.getTime() > Date.now()) ? "--until must be a time in the future." : undefined;
}

/** Checks the options and every host, so that a mistake shows at once. Returns the hosts' names, in order. */
export async function checkRun(
  context: Context,
  options: RunOptions,
  killed: RunState | undefined,
): Promise<string[]> {
  const earlier = options.from === undefined ? undefined : killed?.hosts;
  const given = options.hosts?.length ? options.hosts : (earlier ?? readSettings(context.env).run);
  const names = [...new Set(given.map((name) => runHost(context, name).name))];
  const mistake =
    names.length === 0
      ? "Name the hosts in order of preference, or save them: baton config set run -- HOST..."
      : findMistake(options);
  if (mistake) throw new BatonError("usage", mistake);

  const checks = await Promise.allSettled(
    names.map((name) => checkHost(context, name, { headless: options.headless })),
  );
  const failures = checks.flatMap((check) => (check.status === "rejected" ? [check.reason] : []));
  if (failures.length === 0) return names;
  const message = `${failures.map(messageOf).join("\n")}\nNothing was started. Put that right, or leave the host out.`;
  throw new BatonError(failures[0] instanceof BatonError ? failures[0].code : "host", message);
}
