import type { Host } from "@baton-handoff/core";
import { phrases } from "@baton-handoff/core/internal/capture";
import { readSettingsFile } from "@baton-handoff/core/internal/store/settings";
import { findProgram, formatCount } from "@baton-handoff/core/internal/system";
import type { Context } from "../context.js";
import { budgetOf } from "./save.js";

/** In characters. The usual budget is a hook's limit, and a host that Baton starts has no such limit. */
const launchBudget = 32_000;

interface Request {
  budget?: number;
  print?: boolean;
}

function isBudgetChosen(context: Context, { budget }: Request): boolean {
  return budget !== undefined || (readSettingsFile(context.env) as { budget?: unknown }).budget !== undefined;
}

/** The budget of a handoff that a host will be started with. One that the user chose governs. */
export function launchRoom(context: Context, request: Request = {}): number {
  const usual = budgetOf(context, request.budget);
  return isBudgetChosen(context, request) ? usual : launchBudget;
}

/** The budget of a pass to this host. Text that is printed, to be read or pasted, keeps the usual size. */
export function budgetOfPass(context: Context, { deliver }: Host, request: Request): number {
  const starts = !request.print && deliver?.kind === "launch" && findProgram(deliver.program, context.env);
  return starts ? launchRoom(context, request) : budgetOf(context, request.budget);
}

/** The warning for a printed text that was cut, where a launch would have had room for more. */
export function describeLargerLaunch(context: Context, host: Host, request: Request, text = ""): string[] {
  const wasCut = request.print && text.includes(phrases.cutToFit);
  if (!wasCut || host.deliver?.kind !== "launch" || isBudgetChosen(context, request)) return [];
  return [
    `A launch would send more than this, up to ${formatCount(launchBudget)} characters. To print that, add --budget ${launchBudget}.`,
  ];
}
