import { BatonError } from "@baton-handoff/core";
import { baseNameOf, labelOf } from "@baton-handoff/core/internal/adapter";
import { readSession } from "@baton-handoff/core/internal/kit/transcripts";
import {
  type Assessment,
  adviseOn,
  assessContext,
  describeQuota,
  type HealthSigns,
  openHookState,
} from "@baton-handoff/core/internal/lifecycle";
import { readSettings } from "@baton-handoff/core/internal/store/settings";
import { formatCount, messageOf } from "@baton-handoff/core/internal/system";
import { redactText } from "@baton-handoff/core/redaction";
import { standingAuthorization } from "../codex-threads/authority.js";
import type { Context } from "../context.js";
import { suggestPass } from "../pass/successors.js";
import { findCallingSession } from "../sessions/calling.js";
import { findSessions, type HostSession, sessionHosts } from "../sessions/list.js";

/** With neither a fill nor a count of compactions, the session is measured. */
export type AssessOptions = Omit<HealthSigns, "compactsAt">;

export interface Assessed extends Assessment {
  /** What the agent should do now. */
  advice: string;
  warnings: string[];
  /** The session that was measured, if one was. */
  session?: { host: string; id: string };
}

async function findSession(context: Context, options: AssessOptions): Promise<HostSession | undefined> {
  if (options.usedTokens !== undefined || options.compactions !== undefined) return undefined;
  const calling = await findCallingSession(context);
  // Signs given from outside a session are about no session in particular.
  if (calling || Object.values(options).some((value) => value !== undefined)) return calling;
  return (await findSessions(context, sessionHosts(context), { within: (await context.project()).root }))[0];
}

async function measureSession(
  context: Context,
  { adapter, id, path }: HostSession,
  warnings: string[],
): Promise<HealthSigns> {
  const { cwd, env } = context;
  const state = openHookState(
    { host: baseNameOf(adapter), env, report: (error) => warnings.push(messageOf(error)) },
    id,
  );
  const { modelWindow, prompts } = state.readFacts();
  const measured = adapter.hooks?.measure({ cwd, env, transcript: path, modelWindow });
  // Where the hooks run they warn by an assumed window, and the two must agree. Elsewhere the fill is unknown.
  const use = measured?.windowAssumed && !prompts ? { usedTokens: measured.usedTokens } : measured;
  if (use && (!use.window || use.windowAssumed)) {
    const fill = `--used-tokens ${use.usedTokens} --context-window SIZE`;
    warnings.push(
      use.window
        ? `${labelOf(adapter)} has not reported its window, so ${formatCount(use.window)} tokens are assumed. To correct that, give: ${fill}`
        : `${labelOf(adapter)} tells only Baton's plugin the size of its window. Install that, or give: ${fill}`,
    );
  }
  if (!adapter.hooks)
    warnings.push(
      `Baton cannot measure the context of ${labelOf(adapter)}. Give --used-tokens and --context-window.`,
    );
  const quota = describeQuota(use?.quota);
  if (quota)
    warnings.push(
      `${quota} Save a handoff now, or move the work with: ${await suggestPass(context, adapter.name)}`,
    );

  // The transcript has every compaction, also where no hook was there to count.
  let compactions = 0;
  const onEvent = ({ type }: { type: string }): void => {
    if (type === "compaction") compactions++;
  };
  await readSession(adapter.sessions, path, { id, cwd, env, onEvent, onProgress: context.onProgress });
  const { usedTokens, window: contextWindow, compactsAt } = use ?? {};
  return { usedTokens, contextWindow, compactsAt, compactions, unsafe: state.listWork(adapter.hooks) };
}

export async function assess(context: Context, options: AssessOptions = {}): Promise<Assessed> {
  if (
    (options.usedTokens === undefined) !== (options.contextWindow === undefined) ||
    options.contextWindow === 0
  ) {
    throw new BatonError("usage", "Give --used-tokens together with a --context-window above 0, or neither.");
  }
  const settings = readSettings(context.env);
  const warnings: string[] = [];
  const session = await findSession(context, options);
  const measured = session ? await measureSession(context, session, warnings) : {};
  if (!session && Object.values(options).every((value) => value === undefined)) {
    warnings.push("There is no session here to measure. Give --used-tokens and --context-window.");
  }

  const signs = {
    ...options,
    ...measured,
    standingAuthorization:
      options.standingAuthorization || standingAuthorization(settings, session?.adapter, context).freshThread,
    unsafe: [...(options.unsafe ?? []).map((reason) => redactText(reason).text), ...(measured.unsafe ?? [])],
  };
  const assessment = assessContext(signs, settings.thresholds);
  const elsewhere = assessment.authorized
    ? "Resume it in a fresh session."
    : "Ask the user before you move to a fresh session.";
  const handover = (): string =>
    session?.adapter.hooks?.describeHandover(context, assessment.authorized) ?? elsewhere;
  // A handoff that the user asked for is not left to autopilot.
  const advice = adviseOn(assessment, settings.autopilot && !options.requested, handover);
  return {
    ...assessment,
    advice,
    warnings,
    session: session && { host: session.adapter.name, id: session.id },
  };
}
