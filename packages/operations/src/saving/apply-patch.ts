import { readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { BatonError, type Handoff } from "@baton-handoff/core";
import { type Attachment, asPatch, isPatchName } from "@baton-handoff/core/internal/store";
import { countOf, fileError } from "@baton-handoff/core/internal/system";
import {
  applyPatch,
  maxPatchBytes,
  secretsIn,
  type Verification,
} from "@baton-handoff/core/internal/workspace";
import { redactText } from "@baton-handoff/core/redaction";
import type { Context } from "../context.js";
import { verifyLoaded } from "../documents/verify.js";
import type { Loaded } from "../sources/load.js";
import { nameFiles } from "./patch.js";

type Located = { handoff: Handoff; path?: string };

export interface AppliedPatch {
  patch: "applied" | "already-applied";
  /** Those that were written or deleted, relative to the top of the tree. */
  files: string[];
}

function readPatchFile(path: string): Buffer {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile())
      throw new BatonError("not-found", `The patch ${path} is missing. Copy it along with the handoff.`);
    if (stats.size <= maxPatchBytes) return readFileSync(path);
    throw new BatonError(
      "too-large",
      `The patch is larger than the limit of ${maxPatchBytes / 2 ** 20} MiB.`,
    );
  } catch (cause) {
    throw fileError("read", path, cause);
  }
}

/** The patch that a handoff recorded: the file beside it whose contents have the hash in its name. */
function readPatch(context: Context, { handoff, path }: Located): Attachment {
  const name = handoff.extra?.patch;
  if (!name)
    throw new BatonError(
      "nothing-found",
      "This handoff has no patch. One is made by --patch on create or capture.",
    );
  if (!isPatchName(name)) {
    throw new BatonError(
      "conflict",
      "This handoff names a patch that Baton did not make for it, so nothing was changed.",
    );
  }
  const file = join(path ? dirname(path) : context.cwd, name);
  const content = readPatchFile(file);
  // A checkout on Windows gives a team copy's patch CRLF.
  const withLf = Buffer.from(content.toString("latin1").replaceAll("\r\n", "\n"), "latin1");
  const patch = [content, withLf].map(asPatch).find((version) => version.name === name);
  if (patch) return patch;
  const holdsSecret = secretsIn(content).length > 0;
  throw new BatonError(
    holdsSecret ? "secret" : "conflict",
    `${file} is not the patch that the handoff recorded${holdsSecret ? ", and it holds a secret" : ""}, so nothing was changed. Copy it again from where it was made.`,
  );
}

/** The same, or undefined when there is none to be had. */
export function findPatch(context: Context, located: Located): Attachment | undefined {
  try {
    return readPatch(context, located);
  } catch {
    return undefined;
  }
}

/** Applies a handoff's patch in any checkout of its repository, and with `here` anywhere. */
export async function applyHandoffPatch(
  context: Context,
  loaded: Loaded,
  { here }: { here?: boolean },
): Promise<AppliedPatch> {
  // A patch of new files would apply in any repository.
  const { differsIn, differences } = await verifyLoaded(context, loaded, { here: true });
  if (!here && differsIn?.includes("repository")) {
    throw new BatonError(
      "conflict",
      `The patch was not applied. ${differences.join(". ")}. To apply it all the same, add --here.`,
    );
  }
  const { content } = readPatch(context, loaded);
  const project = await context.project();
  if (project.gitProblem) throw new BatonError("git", `The patch was not applied: ${project.gitProblem}.`);
  const files = await applyPatch(project, context.env, content);
  return {
    patch: files.length > 0 ? "applied" : "already-applied",
    files: files.map((file) => redactText(file).text),
  };
}

/** What to tell the user afterwards. */
export function describeApplied({ patch, files }: AppliedPatch): string {
  if (patch === "already-applied") return "The patch was in place already.";
  return `The patch was applied. It changed ${countOf(files.length, "file")}: ${nameFiles(files)}`;
}

/** A line for a handoff whose uncommitted work is not in this tree, though its patch is at hand. */
export function describeWaitingPatch(
  context: Context,
  loaded: Loaded,
  { differsIn = [] }: Verification,
): string | undefined {
  const isWaiting =
    differsIn.some((kind) => kind === "file" || kind === "checkout") && findPatch(context, loaded);
  return isWaiting ? "It has a patch of its uncommitted work, which --apply-patch restores." : undefined;
}
