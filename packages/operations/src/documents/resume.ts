import { BatonError, type Handoff } from "@baton-handoff/core";
import { findAdvice } from "@baton-handoff/core/internal/documents/freeform";
import { isThin, missingReferences } from "@baton-handoff/core/internal/documents/lint";
import { safeLine } from "@baton-handoff/core/internal/redaction";
import { recordResumed } from "@baton-handoff/core/internal/store";
import { clip, describeAge, shellLine } from "@baton-handoff/core/internal/system";
import { hasDrifted, type Verification } from "@baton-handoff/core/internal/workspace";
import type { Context } from "../context.js";
import { type SearchOptions, type Shortlist, shortlist } from "../discovery/search.js";
import { describeVerification, quoteWithin } from "../pass/quote.js";
import { restorePatch } from "../saving/patch.js";
import { budgetOf } from "../saving/save.js";
import { describeRedaction, type Loaded, loadSource } from "../sources/load.js";
import { isSource, type SourceInput } from "../sources/read.js";
import { type VerifyOptions, verifyLoaded } from "./verify.js";

export interface ResumeOptions extends VerifyOptions, SearchOptions {
  /** Apply the handoff's patch first, if it applies cleanly. */
  applyPatch?: boolean;
  /** Note that the handoff was resumed, for `list` to show. Default: true. */
  record?: boolean;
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
  patch?: "applied" | "already-applied";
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

/** A patch of new files would apply in any repository. */
async function restoreHere(
  context: Context,
  loaded: Loaded,
  { here }: VerifyOptions,
): Promise<Briefing["patch"]> {
  const { verdict, differences } = await verifyLoaded(context, loaded, { here: true });
  if (here || verdict !== "HANDOFF NEEDS COMPATIBLE WORKSPACE") return restorePatch(context, loaded);
  throw new BatonError(
    "conflict",
    `The patch was not applied. ${differences.join(". ")}. To apply it all the same, add --here.`,
  );
}

async function brief(context: Context, source: SourceInput, options: ResumeOptions): Promise<Briefing> {
  const loaded = await loadSource(context, source);
  const { handoff, stored, name } = loaded;
  const patch = options.applyPatch ? await restoreHere(context, loaded, options) : undefined;
  // To restore the work in a checkout is to accept that checkout.
  const verification = await verifyLoaded(context, loaded, { here: options.here || options.applyPatch });
  const elsewhere = verification.verdict === "HANDOFF NEEDS COMPATIBLE WORKSPACE";
  const missing = elsewhere ? [] : missingReferences(handoff, (await context.project()).root);
  const thin = isThin(handoff);
  const recommendation = recommend(handoff, verification, thin);

  const closing = [
    "",
    "",
    ...(patch ? [patch === "applied" ? "The patch was applied." : "The patch was in place already."] : []),
    ...describeVerification(verification),
    ...(missing.length > 0 ? [`Missing here: ${clip(missing.join(", "), 400)}`] : []),
    ...(!patch && handoff.extra?.patch && hasDrifted(verification)
      ? ["It has a patch of its uncommitted work, which --apply-patch restores."]
      : []),
    `Recommended: ${recommendation}`,
    "Nothing has been started. Wait for the user to say how to go on.",
    "",
  ].join("\n");
  const preface = [
    [`Written: ${describeAge(handoff.createdAt)}`, handoff.status && `status: ${handoff.status}`]
      .filter(Boolean)
      .join(", "),
  ];
  const budget = Math.max(budgetOf(context) - closing.length, closing.length);
  const text =
    quoteWithin(handoff, {
      id: name,
      preface,
      budget,
      whole: `baton show ${stored || loaded.path ? shellLine([name]) : "SOURCE"}`,
    }) + closing;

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
    patch,
    text,
    warnings,
  };
}

/** A path or an id that does not exist is a mistake to report, not a word to search for. */
function looksLikeSource(word: string): boolean {
  return /^(?:[./~]|[a-z]:\\)|\.(?:md|json|ya?ml|txt)$|^[^\s/]+-(?:[0-9a-f]{7}|new)\/|^general\//i.test(word);
}

/** One source gives a briefing. Keywords, or nothing, give a shortlist for which no body is read. */
export async function resume(
  context: Context,
  request: SourceInput | readonly string[] = [],
  options: ResumeOptions = {},
): Promise<Briefing | Shortlist> {
  if (typeof request === "object" && "text" in request) return brief(context, request, options);
  const words = typeof request === "string" ? [request] : request;
  const whole = words.join(" ");
  const isNamed =
    words.length > 0 &&
    options.in === undefined &&
    ((words.length === 1 && looksLikeSource(whole)) || (await isSource(context, whole)));
  return isNamed ? brief(context, whole, options) : shortlist(context, words, options);
}
