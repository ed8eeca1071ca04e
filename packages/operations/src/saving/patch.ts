import { readFileSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { BatonError } from "@baton-handoff/core";
import type { Attachment } from "@baton-handoff/core/internal/store";
import { countOf } from "@baton-handoff/core/internal/system";
import {
  applyPatch,
  countUnpushed,
  diffChange,
  hashOf,
  type WorkingTree,
} from "@baton-handoff/core/internal/workspace";
import { redactText } from "@baton-handoff/core/redaction";
import type { Context } from "../context.js";
import type { Loaded } from "../sources/load.js";
import { findFile } from "../sources/read.js";

const maxPatchBytes = 16 * 2 ** 20;
const tooLarge = `larger than the limit of ${maxPatchBytes / 2 ** 20} MiB`;

export interface MadePatch {
  attachment?: Attachment;
  warnings: string[];
}

function secretKindsIn(patch: Buffer): string[] {
  // Without its +, - or space, each line reads as it does in its file.
  return redactText(String(patch).replace(/^[-+ ]/gm, "")).kinds;
}

/** `file` may name a folder, and is empty for the top of the tree. */
function isAtOrUnder(file: string, path: string): boolean {
  return file === "" || path === file || path.startsWith(`${file}/`);
}

/** A patch of the named files' uncommitted changes. A refusal is a warning: the handoff is still worth saving. */
export async function makePatch(
  context: Context,
  tree: WorkingTree | undefined,
  files: readonly string[],
): Promise<MadePatch> {
  const refuse = (cause: string): MadePatch => ({ warnings: [`No patch was saved: ${cause}.`] });
  if (!tree?.git) return refuse("the session did not run in a git repository here");
  const top = { cwd: tree.root, env: context.env };
  const unpushed = await countUnpushed(top);
  const warnings =
    unpushed > 0
      ? [
          `This branch has ${countOf(unpushed, "unpushed commit")}, which a patch does not hold. Push before moving to another machine.`,
        ]
      : [];

  const parts: Buffer[] = [];
  for (const change of tree.changes.filter(({ path }) => files.some((file) => isAtOrUnder(file, path)))) {
    if (change.path.endsWith("/")) return refuse(`${change.path} holds too many new files, or a repository`);
    const part = await diffChange(change, top);
    if (part.length > maxPatchBytes) return refuse(`the change to ${change.path} is ${tooLarge}`);
    const kinds = secretKindsIn(part);
    if (kinds.length > 0) return refuse(`the change to ${change.path} holds a secret (${kinds.join(", ")})`);
    parts.push(part);
  }
  const content = Buffer.concat(parts);
  if (content.length > maxPatchBytes) return refuse(`it would be ${tooLarge}`);
  if (content.length === 0) {
    const fix = tree.changes.length > 0 ? ". To add others, name them with create --files" : "";
    const refusal = refuse(`none of this session's files has uncommitted changes${fix}`);
    return { warnings: [...refusal.warnings, ...warnings] };
  }
  return { attachment: { name: `changes-${hashOf(content)}.patch`, content }, warnings };
}

/** Applies the patch that lies beside a handoff. */
export async function restorePatch(
  context: Context,
  { handoff, path }: Loaded,
): Promise<"applied" | "already-applied"> {
  const name = handoff.extra?.patch;
  if (typeof name !== "string" || name === "") {
    throw new BatonError(
      "nothing-found",
      "This handoff has no patch. One is made by --patch on create or capture.",
    );
  }
  const wanted = resolve(path ? dirname(path) : context.cwd, name);
  const file = findFile(context, wanted);
  if (!file || !statSync(file).isFile()) {
    throw new BatonError("not-found", `The patch ${wanted} is missing. Copy it along with the handoff.`);
  }
  if (statSync(file).size > maxPatchBytes) throw new BatonError("too-large", `The patch is ${tooLarge}.`);
  const kinds = secretKindsIn(readFileSync(file));
  if (kinds.length > 0) {
    throw new BatonError("secret", `The patch holds a secret (${kinds.join(", ")}), so it was not applied.`);
  }
  return applyPatch(file, { cwd: (await context.project()).root, env: context.env });
}
