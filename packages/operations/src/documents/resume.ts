import { BatonError, type Handoff } from "@baton-handoff/core";
import { findAdvice } from "@baton-handoff/core/internal/documents/freeform";
import { isThin, missingReferences } from "@baton-handoff/core/internal/documents/lint";
import { safeLine } from "@baton-handoff/core/internal/redaction";
import { recordResumed } from "@baton-handoff/core/internal/store";
import { clip, describeAge, shellLine } from "@baton-handoff/core/internal/system";
import { hasDrifted, type Verification } from "@baton-handoff/core/internal/workspace";
import type { Context } from "../context.js";
import { findNewer } from "../discovery/entries.js";
import { type Hit, type SearchOptions, type Shortlist, shortlist } from "../discovery/search.js";
import { describeVerification, quoteWithin } from "../pass/quote.js";
import { applyHandoffPatch, describeApplied, describeWaitingPatch } from "../saving/apply-patch.js";
import { budgetOf } from "../saving/save.js";
import { findCaller } from "../sessions/calling.js";
import { describeRedaction, loadSource } from "../sources/load.js";
import { isSource, type SourceInput } from "../sources/read.js";
import { type VerifyOptions, verifyLoaded } from "./verify.js";

export interface ResumeOptions extends VerifyOptions, SearchOptions {
  /** Apply the handoff's patch first, if it applies cleanly. */
  applyPatch?: boolean;
  /** Note that the handoff was resumed, for `list` to show. Default: true. */
  record?: boolean;
  /** Show every handoff in a shortlist, whatever `newestOnly` says. Refused when a handoff is named. */
  history?: boolean;
  /** Asks the user which handoff of a shortlist they mean. That one is then resumed. */
  choose?(hits: Hit[]): Promise<Hit>;
}

export interface Briefing extends Verification {
  kind: "briefing";
  /** Null for a handoff that is not in the store. */
  id: string | null;
  path: string | null;
  title: string;
  /** Files that it refers to and this tree lacks. */
  missing: string[];
  /** Whether it says too little to orient from. */
  thin: boolean;
  recommendation: string;
  /** The id of a newer handoff of the same work. */
  supersededBy?: string;
  patch?: "applied" | "already-applied";
  /** The files that the patch wrote or deleted. */
  patchedFiles?: string[];
  /** The whole briefing, for a person or a model. */
  text: string;
  warnings: string[];
}

/** The recommendation stands outside the quotation, where the writer's text must not open or close one. */
function withoutMarks(text: string): string {
  return text.replace(/<(\/?baton-handoff)/gi, "&lt;$1");
}

function describeAdvice(handoff: Handoff): string {
  const advice = findAdvice(handoff);
  if (!advice) return "the user's choice of next step, as the document names none.";
  const place = `under "${withoutMarks(safeLine(advice.heading, 80))}"`;
  if (advice.text === undefined) return `its writer's advice ${place}.`;
  const more = advice.continues ? ` It goes on ${place}.` : "";
  return `its writer's advice: "${withoutMarks(safeLine(advice.text, 2000))}"${more}`;
}

function recommend(handoff: Handoff, verification: Verification, thin: boolean): string {
  if (thin)
    return "This source is too thin to orient from. Ask the user for the goal and the state, or for another source.";
  if (verification.verdict === "HANDOFF NEEDS COMPATIBLE WORKSPACE")
    return verification.differsIn?.includes("checkout")
      ? "Resume in the workspace that this handoff was made in or, to go on in this checkout, with --here."
      : "Open the workspace that this handoff was made in, and resume there.";
  const step = describeAdvice(handoff);
  return hasDrifted(verification) ? `Look at what has changed since, then follow ${step}` : `Follow ${step}`;
}

async function brief(context: Context, source: SourceInput, options: ResumeOptions): Promise<Briefing> {
  const loaded = await loadSource(context, source);
  const { handoff, stored, name } = loaded;
  const applied = options.applyPatch ? await applyHandoffPatch(context, loaded, options) : undefined;
  // To restore the work in a checkout is to accept that checkout.
  const verification = await verifyLoaded(context, loaded, { here: options.here || options.applyPatch });
  const elsewhere = verification.verdict === "HANDOFF NEEDS COMPATIBLE WORKSPACE";
  const missing = elsewhere ? [] : missingReferences(handoff, (await context.project()).root);
  const thin = isThin(handoff);
  const newer = await findNewer(context, loaded, { words: ["resume"] });
  const opening = newer ? `${newer.notice}\n\n` : "";
  const recommendation = newer
    ? `Resume the newer handoff, ${newer.id}. The advice in this one may no longer hold.`
    : recommend(handoff, verification, thin);

  const waiting = applied ? undefined : describeWaitingPatch(context, loaded, verification);
  const closing = [
    "",
    "",
    ...(applied ? [describeApplied(applied)] : []),
    ...describeVerification(verification),
    ...(missing.length > 0 ? [`Missing here: ${clip(missing.join(", "), 400)}`] : []),
    ...(waiting ? [waiting] : []),
    `Recommended: ${recommendation}`,
    "Nothing has been started. Wait for the user to say how to go on.",
    "",
  ].join("\n");
  const preface = [
    [`Written: ${describeAge(handoff.createdAt)}`, handoff.status && `status: ${handoff.status}`]
      .filter(Boolean)
      .join(", "),
  ];
  const budget = Math.max(budgetOf(context) - opening.length - closing.length, closing.length);
  const text =
    opening +
    quoteWithin(handoff, {
      id: name,
      preface,
      rules: (await findCaller(context))?.adapter.sessions.instructionFiles ?? [],
      budget,
      whole: `baton show ${stored || loaded.path ? shellLine([name]) : "SOURCE"}`,
    }) +
    closing;

  if (stored && options.record !== false)
    await recordResumed(context.env, { id: stored.id, at: new Date().toISOString() });
  const warnings = [...loaded.warnings, ...describeRedaction(loaded.redacted)];
  const named = {
    id: stored?.id ?? null,
    path: stored?.path ?? (loaded.path ? name : null),
    title: handoff.title,
  };
  return {
    kind: "briefing",
    ...named,
    ...verification,
    missing,
    thin,
    recommendation,
    supersededBy: newer?.id,
    patch: applied?.patch,
    patchedFiles: applied?.files,
    text,
    warnings,
  };
}

/** A path or an id that does not exist is a mistake to report, not a word to search for. */
function looksLikeSource(word: string): boolean {
  return /^(?:[./~]|[a-z]:\\)|\.(?:md|json|ya?ml|txt)$|^[^\s/]+-(?:[0-9a-f]{7}|new)\/|^general\//i.test(word);
}

function warnOfIdle(context: Context, flags: Record<string, unknown>, reason: string): void {
  for (const [flag, value] of Object.entries(flags)) {
    if (value !== undefined && value !== false) context.warn(`${flag} has no effect ${reason}.`);
  }
}

async function interpret(
  context: Context,
  request: SourceInput | readonly string[],
  options: ResumeOptions,
): Promise<{ source: SourceInput } | { keywords: readonly string[] }> {
  if (typeof request === "object" && "text" in request) return { source: request };
  const keywords = typeof request === "string" ? [request] : request;
  const whole = keywords.join(" ");
  const isNamed =
    keywords.length > 0 &&
    options.in === undefined &&
    ((keywords.length === 1 && looksLikeSource(whole)) || (await isSource(context, whole)));
  return isNamed ? { source: whole } : { keywords };
}

/** One source gives a briefing. Keywords, or nothing, give a shortlist for which no body is read. */
export async function resume(
  context: Context,
  request: SourceInput | readonly string[] = [],
  options: ResumeOptions = {},
): Promise<Briefing | Shortlist> {
  const named = await interpret(context, request, options);
  if ("source" in named) {
    if (options.history)
      throw new BatonError("usage", "--history is for a shortlist, not for a handoff that is named.");
    warnOfIdle(
      context,
      { "--all": options.all, "--limit": options.limit, "--in": options.in },
      "when a handoff is named",
    );
    return brief(context, named.source, options);
  }
  const found = await shortlist(
    context,
    named.keywords,
    { ...options, newestOnly: options.newestOnly && !options.history },
    { opensBodies: false },
  );
  const chosen = found.hits.length > 0 ? await options.choose?.(found.hits) : undefined;
  if (chosen) return brief(context, chosen.id, options);
  warnOfIdle(
    context,
    { "--here": options.here, "--apply-patch": options.applyPatch },
    "until a handoff is named",
  );
  return found;
}
