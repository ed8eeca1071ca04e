import type { Host, Launcher, RedactedHandoff, Saver } from "@baton-handoff/core";
import { labelOf } from "@baton-handoff/core/internal/adapter";
import { ceFormat } from "@baton-handoff/core/internal/documents/formats";
import { markPrompt } from "@baton-handoff/core/internal/model";
import { readSettings } from "@baton-handoff/core/internal/store/settings";
import { BatonError, findProgram, messageOf, shellLine } from "@baton-handoff/core/internal/system";
import { hasDrifted, hashOf, type Verification } from "@baton-handoff/core/internal/workspace";
import type { Context } from "../context.js";
import { type Origin, resumeFolder } from "./back.js";
import type { Passed, PassOptions } from "./options.js";
import { describeVerification, type Quoting, quoteWithin } from "./quote.js";

/** A handoff that is in the store, and the host that it is going to. */
export interface Outgoing {
  adapter: Host;
  id: string;
  path: string;
  handoff: RedactedHandoff;
  verification: Verification;
  budget: number;
  origin?: Origin;
  /** The id of a newer handoff of the same work. */
  supersededBy?: string;
  /** Baton will end the host at its limit. */
  supervised?: boolean;
}

export type Delivery = Pick<Passed, "delivered" | "warnings" | "text" | "command" | "receipt" | "launch">;

export function launchPrompt(id: string, returning: boolean): string {
  const order = returning
    ? "Another agent worked on this after you. Read its handoff, then carry on from its next action."
    : "Carry on with the work in this handoff, starting from its next action.";
  return markPrompt(id, order);
}

export function launchQuoting({
  adapter,
  id,
  verification,
  supersededBy,
}: Pick<Outgoing, "adapter" | "id" | "verification" | "supersededBy">): Quoting {
  const [verdict, ...details] = describeVerification(verification);
  const newer = supersededBy
    ? [`A newer handoff of this work exists, and parts of this one may no longer hold: ${supersededBy}`]
    : [];
  const rules = adapter.sessions?.instructionFiles ?? [];
  return { id, rules, preface: [...newer, `Baton checked the workspace: ${verdict}`, ...details] };
}

async function launchHost(
  context: Context,
  launcher: Launcher | undefined,
  outgoing: Outgoing,
  options: PassOptions,
): Promise<Delivery> {
  const { adapter, id, handoff, verification, origin } = outgoing;
  const prompt = launchPrompt(id, origin !== undefined);
  const budget = outgoing.budget - prompt.length - "\n\n\n".length;
  const text = quoteWithin(handoff, { ...launchQuoting(outgoing), budget, whole: outgoing.path });
  const shown = { delivered: false, text: `${text}\n\n${prompt}\n` };
  if (options.print) return { ...shown, warnings: [] };

  const program = launcher && findProgram(launcher.program, context.env);
  if (!program) {
    const cause = launcher
      ? `${labelOf(adapter)} is not installed (no ${launcher.program} on PATH)`
      : `Baton cannot start ${labelOf(adapter)}`;
    return { ...shown, warnings: [`${cause}. Paste this text into it.`] };
  }
  if (!options.terminal && !options.headless) {
    const flags = [
      origin && "--back",
      (options.here || options.applyPatch) && "--here",
      hasDrifted(verification) && "--accept-drift",
    ].filter((flag) => typeof flag === "string");
    const args = options.args?.length ? ["--", ...options.args] : [];
    const words = [...context.command, "pass", adapter.name, id, "--cwd", context.cwd, ...flags, ...args];
    return { delivered: false, warnings: [], command: shellLine(words) };
  }

  const cwd = origin && options.follow ? await resumeFolder(context, origin) : context.cwd;
  const launch = await launcher.prepare({
    cwd,
    env: context.env,
    id,
    handoff,
    text,
    file: await context.store.keep(`handoff-${hashOf(text)}.md`, text),
    prompt,
    program,
    args: options.args?.length ? options.args : (readSettings(context.env).args[adapter.name] ?? []),
    headless: options.headless ?? false,
    resumeSession: origin?.session.id,
    resumePath: origin?.session.path,
    supervised: outgoing.supervised,
  });
  return {
    delivered: true,
    warnings: launch.warnings,
    launch: { ...launch, cwd: launch.cwd ?? cwd },
  };
}

async function saveToHost(
  context: Context,
  saver: Saver,
  outgoing: Outgoing,
  options: PassOptions,
): Promise<Delivery> {
  const { adapter, id, handoff } = outgoing;
  if (options.print)
    return { delivered: false, warnings: [], text: (adapter.format ?? ceFormat).render(handoff) };
  try {
    const { warnings, ...receipt } = await saver.save({
      cwd: context.cwd,
      env: context.env,
      id,
      handoff,
      options: options.hostOptions ?? {},
      confirm: async (question) => options.yes || ((await options.confirm?.(question)) ?? false),
    });
    return { delivered: true, warnings, receipt };
  } catch (cause) {
    const code = cause instanceof BatonError ? cause.code : "host";
    throw new BatonError(code, `${messageOf(cause)}\nThe handoff is safe in the store, as ${id}.`, { cause });
  }
}

/** Saves the handoff where the host looks for one, or readies the host's launch, or gives the text to paste. */
export function deliver(context: Context, outgoing: Outgoing, options: PassOptions): Promise<Delivery> {
  const means = outgoing.adapter.deliver;
  return means?.kind === "save"
    ? saveToHost(context, means, outgoing, options)
    : launchHost(context, means, outgoing, options);
}
