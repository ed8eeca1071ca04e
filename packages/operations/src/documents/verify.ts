import { dirname, resolve } from "node:path";
import { type Verification, verifyWorkspace } from "@baton-handoff/core/internal/workspace";
import type { Context } from "../context.js";
import { currentTree } from "../sessions/inspect.js";
import { type Loaded, loadSource } from "../sources/load.js";
import type { SourceInput } from "../sources/read.js";

export interface VerifyOptions {
  /** Accept another checkout of the same repository. */
  here?: boolean;
}

/** A handoff that lies in the tree, and its patch, are no part of the work that it describes. */
export async function verifyLoaded(
  context: Context,
  { handoff, path }: Loaded,
  { here }: VerifyOptions,
): Promise<Verification> {
  const patch = handoff.extra?.patch;
  const own = [path, path && typeof patch === "string" ? resolve(dirname(path), patch) : undefined];
  return verifyWorkspace(handoff, await currentTree(context, own), { env: context.env, here });
}

export async function verify(
  context: Context,
  source: SourceInput,
  options: VerifyOptions = {},
): Promise<Verification> {
  return verifyLoaded(context, await loadSource(context, source), options);
}
