// Usage limits, and sessions whose work has been passed on.
import type { HookReply } from "../adapter/index.js";
import { type Pickup, readPassed } from "../store/index.js";
import { describeAge, describeTime } from "../system/index.js";
import type { EventContext } from "./context.js";
import { jobFor } from "./safety.js";

const limitNotice = "limit-notice";

/** The session's latest pass, unless the user has set it working again since. */
function findOpenPass({ event, env, facts, host }: EventContext): Pickup | undefined {
  const pass = readPassed(env, host, event.sessionId);
  return pass && Date.parse(pass.at) > (facts.workRequestedAt ?? 0) ? pass : undefined;
}

function describePass({ to = "another agent", at, id }: Pickup): string {
  return `Baton: this session was passed on to ${to} ${describeAge(at)}, as ${id}.`;
}

function describeWayBack({ host }: EventContext): string {
  return `To bring back what happened since, quit and run: baton pass ${host} --back`;
}

/** Once for each pass. */
export function tellPassedOn(context: EventContext): HookReply | undefined {
  const pass = findOpenPass(context);
  if (!pass || !context.state.claim(`passed-${pass.at}`)) return undefined;
  return {
    context: `${describePass(pass)} The work may have moved on since, and that agent may still be at it: tell the user so, check the files before you change any, and then do here what they ask.`,
    notice: `${describePass(pass)} ${describeWayBack(context)}`,
  };
}

/** A host that continues by itself after its limit would edit the same files as its successor. */
export function blockContinuation(context: EventContext): HookReply | undefined {
  const pass = findOpenPass(context);
  if (!pass) return undefined;
  const why =
    "It was not continued, so that two agents do not change the same files. To go on here anyway, send a message.";
  return { block: `${describePass(pass)} ${why} ${describeWayBack(context)}` };
}

/**
 * Stores what the user is to be told of a limit, and says whether to wake the host for it. It does so only where
 * the prompt hook is known to run, and never while an earlier notice is waiting, so that it cannot loop.
 */
export async function prepareLimitNotice(context: EventContext): Promise<boolean> {
  const { event, env, facts, host, state, work } = context;
  // `baton run` changes over by itself.
  if (event.type !== "failure" || !event.attended || event.subagent || env.BATON_RUN) return false;
  if (context.ignored || !facts.prompts || state.has(limitNotice) || findOpenPass(context)) return false;
  const limit = await work.findLimit(jobFor(context));
  if (!limit) return false;
  const reset = limit.resetsAt ? `, and resets at ${describeTime(limit.resetsAt)}` : "";
  const command = await work.suggestPass(host, event.cwd);
  state.write(
    limitNotice,
    `Baton: the usage limit is reached${reset}. To carry on in another agent now, quit and run: ${command}`,
  );
  return state.has(limitNotice);
}

/** The reply to the prompt that the wake signal caused. */
export function takeLimitNotice({ state }: EventContext): HookReply | undefined {
  const block = state.consume(limitNotice);
  return block ? { block } : undefined;
}
