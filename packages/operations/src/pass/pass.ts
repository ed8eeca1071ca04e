import { BatonError, type Host } from "@baton-handoff/core";
import { baseNameOf, labelOf } from "@baton-handoff/core/internal/adapter";
import {
  folderOf,
  readPassed,
  recordPassed,
  recordResumed,
  topicOf,
} from "@baton-handoff/core/internal/store";
import { redactText } from "@baton-handoff/core/redaction";
import { missingFolderOf } from "../accounts/list.js";
import { checkFolder } from "../accounts/profile.js";
import { adapterNamed, type Context } from "../context.js";
import { budgetOfPass, describeLargerLaunch } from "../saving/room.js";
import type { SessionSummary } from "../sessions/list.js";
import { turnMarkOf } from "../sessions/passed.js";
import { chooseOrigin } from "./back.js";
import { describeLimitedTarget, describeLiveSource } from "./cautions.js";
import { deliver, launchPrompt, launchQuoting, type Outgoing } from "./deliver.js";
import { describeIdleOptions } from "./idle-options.js";
import type { Passed, PassOptions, PassRequest } from "./options.js";
import { describeVerification, quoteHandoff } from "./quote.js";
import { saveOnce } from "./reuse.js";
import { findWork, type Work } from "./work.js";

/** How a run passes work from one leg to the next. */
export interface Supervision {
  /** Baton has ended the source, and will end the successor at its limit. */
  supervised?: boolean;
  /** Resume the host's own session if the work came from one. */
  backIfPossible?: boolean;
}

/** Whom `print` writes for when no host is named. */
const anyAgent: Host = { name: "", label: "any agent" };

function findTarget(context: Context, { host, print, back }: PassRequest): Host {
  if (host !== undefined) return adapterNamed(context, host, "name");
  if (print && !back) return anyAgent;
  const names = context.adapters.map(({ name }) => name).join(", ");
  throw new BatonError("usage", `Name the host to pass the work ${back ? "back " : ""}to, one of: ${names}.`);
}

async function mayProceed({ stops, verification }: Work, options: PassOptions): Promise<boolean> {
  if (!stops || options.acceptDrift) return true;
  const question = [...describeVerification(verification), "Pass the work on all the same?"].join("\n");
  return (await options.confirm?.(question)) ?? false;
}

async function recordPass(
  context: Context,
  { adapter, id, handoff, origin }: Outgoing,
  session?: SessionSummary,
): Promise<void> {
  const { env } = context;
  const { source } = handoff;
  const pickup = { id, to: labelOf(adapter), at: new Date().toISOString() };
  await recordResumed(env, pickup);
  const turnMark = session && turnMarkOf(session);
  if (source?.sessionId) await recordPassed(env, source.host, source.sessionId, { ...pickup, turnMark });
  // The turn that returning work starts has no request of the user's, so the mark would not show it.
  const left = origin && readPassed(env, baseNameOf(adapter), origin.session.id);
  if (left) await recordPassed(env, baseNameOf(adapter), origin.session.id, { ...left, turnMark: undefined });
}

/** The warnings so far. They are taken now, since the caller shows them before the host has the terminal. */
function takeWarnings({ context, newer }: Work, ...more: string[]): string[] {
  return [...(newer ? [newer.notice] : []), ...context.warnings.splice(0), ...more].map(
    (line) => redactText(line).text,
  );
}

/** Captures or loads a handoff, checks the workspace, and readies the delivery. It starts no host itself. */
export async function pass(
  given: Context,
  request: PassRequest,
  { supervised, backIfPossible }: Supervision = {},
): Promise<Passed> {
  const adapter = findTarget(given, request);
  const missing = missingFolderOf(adapter, given.env);
  if (missing && !request.print) checkFolder({ name: adapter.name, folder: missing });
  const options = { ...request, host: adapter.name };
  const budget = budgetOfPass(given, adapter, options);
  const work = await findWork(given, options);
  const { context, verification, session, stored } = work;
  describeIdleOptions(context.adapters, adapter, options, session !== undefined).forEach(context.warn);
  const supersededBy = work.newer?.id;
  const directory = context.cwd === given.cwd ? undefined : context.cwd;
  const known = { id: stored?.id ?? null, path: stored?.path ?? null, host: adapter.name };
  const { patch, files: patchedFiles } = work.applied ?? {};
  const found = { ...verification, session, supersededBy, directory, patch, patchedFiles };
  if (!(await mayProceed(work, options))) {
    return { ...known, delivered: false, stopped: true, ...found, warnings: takeWarnings(work) };
  }

  const origin = await chooseOrigin(context, adapter, work, options, backIfPossible);
  const sending = { adapter, verification, budget, origin, supersededBy, supervised };
  const folder = folderOf(await context.project());
  const composed = work.compose({
    budget,
    since: origin?.handoffId,
    measure(handoff) {
      // The id is not claimed yet, so allow for a numbered one.
      const id = `${folder}/${topicOf(handoff.title)}-999`;
      return `${quoteHandoff(handoff, launchQuoting({ ...sending, id }))}\n\n${launchPrompt(id, true)}\n`
        .length;
    },
  });
  const { saved, reused } = stored ? {} : await saveOnce(context, composed, [budget, session?.updatedAt]);
  const [id, path] = [saved?.id ?? known.id ?? "", saved?.path ?? known.path ?? ""];
  const outgoing = { ...sending, id, path, handoff: composed.handoff };
  const delivery = await deliver(context, outgoing, options);

  const cautions = [
    ...describeLargerLaunch(context, adapter, options, delivery.text),
    ...(session && !supervised ? await describeLiveSource(context, session) : []),
    ...((delivery.launch || delivery.command) && !supervised
      ? await describeLimitedTarget(context, adapter)
      : []),
  ];
  const passed: Passed = {
    ...known,
    id,
    path,
    stopped: false,
    ...found,
    saved,
    reused: reused || undefined,
    resumed: origin?.session.id,
    ...delivery,
    warnings: takeWarnings(work, ...(saved ?? composed).warnings, ...delivery.warnings, ...cautions),
  };
  if (passed.launch) await options.start?.(passed.launch, passed);
  if (passed.delivered) await recordPass(context, outgoing, session);
  return passed;
}
