import { labelOf } from "@baton-handoff/core/internal/adapter";
import { folderOf, recordPassed, recordResumed, topicOf } from "@baton-handoff/core/internal/store";
import { adapterNamed, type Context } from "../context.js";
import { budgetOf, saveHandoff } from "../saving/save.js";
import { launchHost, launchPrompt, launchQuoting, saveToHost } from "./deliver.js";
import type { Passed, PassOptions } from "./options.js";
import { describeVerification, quoteHandoff } from "./quote.js";
import { chooseOrigin, findSubject, type Subject } from "./subject.js";

async function mayProceed({ stops, verification }: Subject, options: PassOptions): Promise<boolean> {
  if (!stops || options.acceptDrift) return true;
  const question = [...describeVerification(verification), "Pass the work on all the same?"].join("\n");
  return (await options.confirm?.(question)) ?? false;
}

/** Captures or loads a handoff, checks the workspace, and readies the delivery. It starts no host itself. */
export async function pass(context: Context, given: PassOptions): Promise<Passed> {
  const adapter = adapterNamed(context, given.host, "deliver");
  const options = { ...given, host: adapter.name };
  const budget = budgetOf(context, options.budget);
  const subject = await findSubject(context, options);
  const { verification, session } = subject;
  const known = { id: subject.stored?.id ?? null, path: subject.stored?.path ?? null, host: adapter.name };
  if (!(await mayProceed(subject, options))) {
    return { ...known, delivered: false, stopped: true, ...verification, warnings: [], session };
  }

  const origin = await chooseOrigin(context, options, subject);
  const folder = folderOf(await context.project());
  const composed = subject.compose({
    budget,
    since: origin?.handoffId,
    measure(handoff) {
      // The id is not claimed yet, so allow for a numbered one.
      const id = `${folder}/${topicOf(handoff.title)}-999`;
      return `${quoteHandoff(handoff, launchQuoting(id, verification))}\n\n${launchPrompt(id, true)}\n`
        .length;
    },
  });
  const saved = subject.stored ? undefined : await saveHandoff(context, composed, {});
  const [id, path] = [saved?.id ?? known.id ?? "", saved?.path ?? known.path ?? ""];

  const parcel = { adapter, id, path, handoff: composed.handoff, verification, budget, origin };
  const { deliver } = adapter;
  const delivery =
    deliver.kind === "launch"
      ? await launchHost(context, deliver, parcel, options)
      : await saveToHost(context, deliver, parcel, options);
  if (delivery.delivered) {
    const pickup = { id, to: labelOf(adapter), at: new Date().toISOString() };
    const { host, sessionId } = composed.handoff.source ?? {};
    await recordResumed(context.env, pickup);
    if (sessionId) await recordPassed(context.env, host, sessionId, pickup);
  }
  const warnings = [...(saved ?? composed).warnings, ...delivery.warnings];
  return { ...known, id, path, stopped: false, ...verification, session, saved, ...delivery, warnings };
}
