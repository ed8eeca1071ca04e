import { randomUUID } from "node:crypto";
import type { Launch } from "@baton-handoff/core";
import { labelOf } from "@baton-handoff/core/internal/adapter";
import { markPrompt } from "@baton-handoff/core/internal/model";
import { messageOf } from "@baton-handoff/core/internal/system";
import type { Verification } from "@baton-handoff/core/internal/workspace";
import { type Context, createContext } from "../context.js";
import { prepareStart, startHost } from "../launch/start.js";
import { resumeFolder } from "../pass/back.js";
import { pass } from "../pass/pass.js";
import { findWork } from "../pass/work.js";
import { capture } from "../saving/capture.js";
import type { SourceInput } from "../sources/read.js";
import { noActivity, readActivity } from "./activity.js";
import type { RunHost } from "./hosts.js";
import { type RunRecord, runVariable } from "./record.js";
import type { SwitchOptions } from "./switch.js";
import type { HeldSession, RunEvent, RunOptions } from "./types.js";
import type { StartedLeg } from "./watch.js";

/** Where the work is now. With neither a session nor a source, it has not begun. */
export interface Progress {
  session?: HeldSession;
  source?: SourceInput;
  /** A handoff of all of it, unless the session has gone on since. */
  handoff?: string;
  /** A later one that holds only what a resumed session did not know. */
  news?: string;
}

/** What the parts of one run share. */
export interface RunScope {
  context: Context;
  options: RunOptions;
  record: RunRecord;
  emit(event: RunEvent): void;
}

export type Beginning = { leg: StartedLeg } | { drift: Verification } | { failure: string };

/** A run outlives branches and commits, so each step looks at the project afresh. */
function afresh(context: Context): Context {
  return { ...createContext(context), warnings: context.warnings, warn: context.warn };
}

/** Saves a handoff of the work, unless it has a current one. A failure is a warning: the session is still there. */
export async function saveWork({ context, options }: RunScope, work: Progress): Promise<void> {
  if (work.handoff || !work.session) return;
  const { id: session, host } = work.session;
  try {
    const saved = await capture(afresh(context), { session, host, budget: options.budget });
    saved.warnings.forEach(context.warn);
    work.handoff = saved.id ?? undefined;
    work.news = undefined;
  } catch (error) {
    context.warn(`No handoff could be saved of session ${session}: ${messageOf(error)}`);
  }
}

/** The host's program could not be run, as against a launch that could not be prepared. */
class SpawnFailure extends Error {}

type Starting = Omit<Extract<RunEvent, { type: "starting" }>, "type" | "host">;

async function start(
  { context, options, record, emit }: RunScope,
  host: RunHost,
  launch: Launch,
  { preparedAt, ...starting }: Starting & { preparedAt: number },
): Promise<StartedLeg> {
  const { headless = false, output } = options;
  const { resumes } = starting;
  const [earlier] = resumes
    ? await host.sessions.list({ cwd: context.cwd, env: context.env, id: resumes })
    : [];
  const activity = earlier && (await readActivity(context, host.sessions, earlier).catch(() => noActivity));
  const sessionId = launch.sessionId ?? resumes;
  const launchId = randomUUID();
  await record.update({ launchId, current: sessionId ? { host: host.name, id: sessionId } : undefined });
  options.signal?.throwIfAborted();
  emit({ type: "starting", host: host.name, ...starting });

  const startedAt = Date.now();
  const supervised = { ...launch, sessionId, env: { ...launch.env, [runVariable]: record.path } };
  const running = await startHost(
    context,
    { host: host.name, launch: supervised, headless, output },
    { launchId, taken: () => record.taken() },
  ).catch((cause) => {
    throw new SpawnFailure(messageOf(cause), { cause });
  });
  const resumed = resumes && activity ? { id: resumes, activity } : undefined;
  return { host, running, headless, preparedAt, startedAt, resumed };
}

/** Starts new work, or has a session that nobody has worked after carry on. It needs no handoff. */
async function beginPlainly(run: RunScope, host: RunHost, work: Progress): Promise<Beginning> {
  const { headless, acceptDrift } = run.options;
  const { session } = work;
  const preparedAt = Date.now();
  let { prompt } = run.options;
  let context = run.context;
  if (session) {
    const choice = { host: host.name, source: session.id, from: session.host, follow: true };
    const found = await findWork(afresh(context), choice);
    if (found.stops && !acceptDrift) return { drift: found.verification };
    const origin = { session: { ...session, adapter: host }, handoffId: "" };
    context = { ...context, cwd: await resumeFolder(found.context, origin) };
    await saveWork(run, work);
    prompt = markPrompt(work.handoff ?? session.id, "Carry on with the work from where you stopped.");
  }
  const resumes = { resumeSession: session?.id, resumePath: session?.path };
  const launch = await prepareStart(context, host, { headless, prompt, supervised: true, ...resumes });
  launch.warnings.forEach(context.warn);
  return { leg: await start(run, host, launch, { preparedAt, resumes: session?.id }) };
}

async function beginWithHandoff(
  run: RunScope,
  host: RunHost,
  work: Progress,
  { request, refusal }: { request?: SwitchOptions; refusal?: string },
): Promise<Beginning> {
  const { headless, budget, acceptDrift } = run.options;
  const source = request?.source ?? work.session?.id ?? work.source;
  const preparedAt = Date.now();
  let leg: StartedLeg | undefined;
  const passed = await pass(
    afresh(run.context),
    {
      host: host.name,
      headless,
      terminal: !headless,
      follow: true,
      source,
      from: request?.source ? undefined : work.session?.host,
      focus: request?.focus,
      args: request?.args,
      budget: request?.budget ?? budget,
      acceptDrift: request?.acceptDrift || acceptDrift,
      async start(launch, ready) {
        const { id, verdict, differences, notes, current, resumed: resumes } = ready;
        const handoff = id ?? undefined;
        Object.assign(work, resumes ? { news: handoff } : { handoff, news: undefined });
        if (refusal)
          run.context.warn(`${labelOf(host)} gets a new session, with the whole handoff. ${refusal}`);
        ready.warnings.forEach(run.context.warn);
        const verification = { verdict, differences, notes, current };
        leg = await start(run, host, launch, { preparedAt, handoff, resumes, verification });
      },
    },
    // Passing a host its own session asks for a fresh start.
    { supervised: true, backIfPossible: !refusal && work.session?.host !== host.name },
  ).catch((error) => {
    // A host that is at work has to be watched, whatever has failed since its start.
    if (!leg) throw error;
    run.context.warn(messageOf(error));
  });
  if (leg) return { leg };
  return passed?.stopped
    ? { drift: passed }
    : { failure: `It is no longer on PATH as ${host.deliver.program}.` };
}

/** Starts a host on the work, in whichever way carries the most over. */
export async function beginLeg(
  run: RunScope,
  host: RunHost,
  work: Progress,
  request?: SwitchOptions,
): Promise<Beginning> {
  const isNew = !work.session && work.source === undefined && !request?.source;
  const carriesOn = work.session?.host === host.name && host.deliver.start !== undefined && !request;
  const first =
    isNew || carriesOn ? beginPlainly(run, host, work) : beginWithHandoff(run, host, work, { request });
  return first
    .catch((error) => {
      if (isNew || error instanceof SpawnFailure || run.options.signal?.aborted) throw error;
      // A host that cannot return to its session may still be able to begin one.
      return beginWithHandoff(run, host, work, { request, refusal: messageOf(error) });
    })
    .catch((error) => ({ failure: messageOf(error) }));
}
