import { labelOf } from "@baton-handoff/core/internal/adapter";
import { folderOf, recordPassed, recordResumed, topicOf } from "@baton-handoff/core/internal/store";
import { redactText } from "@baton-handoff/core/redaction";
import { adapterNamed, type Context } from "../context.js";
import { budgetOf, saveHandoff } from "../saving/save.js";
import { chooseOrigin } from "./back.js";
import { deliver, launchPrompt, launchQuoting } from "./deliver.js";
import { describeIdleOptions } from "./idle-options.js";
import type { Passed, PassOptions } from "./options.js";
import { describeVerification, quoteHandoff } from "./quote.js";
import { findWork, type Work } from "./work.js";

async function mayProceed({ stops, verification }: Work, options: PassOptions): Promise<boolean> {
  if (!stops || options.acceptDrift) return true;
  const question = [...describeVerification(verification), "Pass the work on all the same?"].join("\n");
  return (await options.confirm?.(question)) ?? false;
}

/** Captures or loads a handoff, checks the workspace, and readies the delivery. It starts no host itself. */
export async function pass(context: Context, given: PassOptions): Promise<Passed> {
  const adapter = adapterNamed(context, given.host, "name");
  const options = { ...given, host: adapter.name };
  describeIdleOptions(context.adapters, adapter, options).forEach(context.warn);
  const budget = budgetOf(context, options.budget);
  const work = await findWork(context, options);
  const { verification, session } = work;
  const known = { id: work.stored?.id ?? null, path: work.stored?.path ?? null, host: adapter.name };
  if (!(await mayProceed(work, options))) {
    return { ...known, delivered: false, stopped: true, ...verification, warnings: [], session };
  }

  const origin = await chooseOrigin(context, adapter, work.parent, options);
  const folder = folderOf(await context.project());
  const composed = work.compose({
    budget,
    since: origin?.handoffId,
    measure(handoff) {
      // The id is not claimed yet, so allow for a numbered one.
      const id = `${folder}/${topicOf(handoff.title)}-999`;
      return `${quoteHandoff(handoff, launchQuoting(id, verification))}\n\n${launchPrompt(id, true)}\n`
        .length;
    },
  });
  const saved = work.stored ? undefined : await saveHandoff(context, composed, {});
  const [id, path] = [saved?.id ?? known.id ?? "", saved?.path ?? known.path ?? ""];

  const { handoff } = composed;
  const delivery = await deliver(
    context,
    { adapter, id, path, handoff, verification, budget, origin },
    options,
  );
  const warnings = [...context.warnings.splice(0), ...(saved ?? composed).warnings, ...delivery.warnings].map(
    (line) => redactText(line).text,
  );
  const passed = {
    ...known,
    id,
    path,
    stopped: false,
    ...verification,
    session,
    saved,
    ...delivery,
    warnings,
  };
  if (passed.launch) await options.start?.(passed.launch, passed);
  if (passed.delivered) {
    const pickup = { id, to: labelOf(adapter), at: new Date().toISOString() };
    await recordResumed(context.env, pickup);
    const { host, sessionId } = handoff.source ?? {};
    if (sessionId) await recordPassed(context.env, host, sessionId, pickup);
  }
  return passed;
}
