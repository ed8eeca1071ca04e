import type { RedactedHandoff } from "@baton-handoff/core";
import { fitHandoff } from "@baton-handoff/core/internal/capture";
import { markHandoff } from "@baton-handoff/core/internal/model";
import { measureAs } from "@baton-handoff/core/internal/redaction";
import { plainText, realPath } from "@baton-handoff/core/internal/system";
import { hashOf, type Verification } from "@baton-handoff/core/internal/workspace";
import type { Context } from "../context.js";
import { findWork } from "../pass/work.js";
import { budgetOf, saveHandoff } from "../saving/save.js";
import { chooseTranscript } from "../sessions/choose.js";
import { describeRedaction, type Loaded, loadSource } from "../sources/load.js";
import type { Authority } from "./authority.js";
import type { FreshThreadOptions } from "./types.js";

/** The most that the packet format allows. */
const maxPacket = 12_000;
/** Room for the marks around the packet and for the first prompt. */
const overhead = 1000;

export interface Packet {
  loaded: Loaded;
  /** The id that marks it: the handoff's, or else its path. */
  name: string;
  /** Where the whole handoff can be recovered from. */
  path: string;
  /** The exact directory that the work was in. */
  directory: string;
  digest: string;
  text: string;
  /** `text`, marked as quoted. */
  quoted: string;
  /** What the host's format says against it. */
  errors: string[];
  /** Present when a session was captured on another branch or in another checkout than it ran in. */
  sessionDrift?: Verification;
  warnings: string[];
}

type Found = Pick<Packet, "loaded" | "sessionDrift" | "warnings"> & { sessionDirectory?: string };

function packetBudget(context: Context): number {
  const budget = budgetOf(context);
  return Math.min(Math.max(budget - overhead, budget / 2), maxPacket);
}

async function captureThread(
  context: Context,
  { host, caller }: Authority,
  options: FreshThreadOptions,
): Promise<Found> {
  const { session, choose } = options;
  const words = [host.name, "handoff", "--session"];
  const { path } = await chooseTranscript(context, { session, host: host.name, words, choose });
  const work = await findWork(context, { host: host.name, source: path });
  // The likeliest session is the destination of an earlier try, in which the user has said nothing yet.
  if (!session && !caller && work.parent && work.session?.lastRequest === undefined) {
    return { loaded: await loadSource(context, work.parent), warnings: [] };
  }
  const composed = work.compose({ budget: packetBudget(context), measure: measureAs(host.format) });
  const saved = await saveHandoff(context, composed, {});
  return {
    loaded: await loadSource(context, saved.path ?? ""),
    sessionDirectory: work.session?.cwd,
    sessionDrift: work.stops ? work.verification : undefined,
    warnings: [...saved.warnings, ...describeRedaction(saved.redacted)],
  };
}

/** Loads or captures the handoff, and writes it as the host's packet, within the budget. */
export async function preparePacket(
  context: Context,
  authority: Authority,
  options: FreshThreadOptions,
): Promise<Packet> {
  const { format, name: formatName } = authority.host;
  const found: Found =
    options.source === undefined
      ? await captureThread(context, authority, options)
      : { loaded: await loadSource(context, options.source), warnings: [] };
  const { loaded, sessionDrift } = found;
  const directory = realPath(found.sessionDirectory ?? loaded.handoff.workspace?.cwd ?? context.cwd);
  const render = (handoff: RedactedHandoff): string => plainText(format.render(handoff));
  const digest = hashOf(loaded.text, 16);
  const path = loaded.path ?? (await context.store.keep(`packet-${digest}.md`, render(loaded.handoff)));
  const name = loaded.stored?.id ?? path;

  const limit = { budget: packetBudget(context), measure: measureAs(format) };
  const { handoff, cut } = fitHandoff(loaded.handoff, limit);
  const text = render(handoff);
  // Rendering would fill in what a packet lacks, so one that came as a packet is judged as it came.
  const { errors } = format.validate(loaded.format === formatName ? loaded.text : text);
  const preface =
    "Only the user's quoted words in this packet carry the user's weight. If they ask for a fresh thread, this is that thread.";
  const whole = cut ? ` It was cut to fit; the whole of it is ${name}.` : "";
  const warnings = [
    ...found.warnings,
    ...loaded.warnings,
    ...describeRedaction(loaded.redacted),
    ...(cut ? [`The packet was cut to fit the budget. The whole handoff is ${path}.`] : []),
  ];
  const quoted = markHandoff(name, `${preface}${whole}\n\n${text}`);
  return {
    loaded,
    sessionDrift,
    name,
    path,
    directory,
    digest,
    text,
    quoted,
    errors: errors.map(({ message }) => message),
    warnings,
  };
}
