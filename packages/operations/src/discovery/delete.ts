import { BatonError } from "@baton-handoff/core";
import { safeLine } from "@baton-handoff/core/internal/redaction";
import { forgetResumed, type StoredFile } from "@baton-handoff/core/internal/store";
import { countOf } from "@baton-handoff/core/internal/system";
import type { Context } from "../context.js";
import { findByStart, findStored, listIds } from "../sources/stored.js";

export interface DeleteOptions {
  /** Do not ask. */
  yes?: boolean;
  /** Asks the user. Without it the answer is no. */
  confirm?(question: string): Promise<boolean>;
}

export interface Deleted {
  removed: { id: string; path: string }[];
}

async function findWhole(context: Context, name: string): Promise<StoredFile> {
  const file = await findStored(context, name);
  if (file) return file;
  const near = await findByStart(context, name);
  const wayOn =
    near.length > 0 ? `Give a whole id or topic:${listIds(near)}` : "See what there is: baton list --history";
  throw new BatonError(
    "not-found",
    `Nothing was deleted: the store has no handoff named ${safeLine(name)}. ${wayOn}`,
  );
}

/** Deletes handoffs from the store, with their patches. Nothing is deleted unless every name is found. */
export async function deleteHandoffs(
  context: Context,
  names: readonly string[],
  { yes, confirm }: DeleteOptions = {},
): Promise<Deleted> {
  if (names.length === 0) throw new BatonError("usage", "Name at least one handoff to delete.");
  const paths = new Map<string, string>();
  for (const name of names) {
    const { id, path } = await findWhole(context, name);
    paths.set(id, path);
  }
  const count = countOf(paths.size, "handoff");
  if (!yes && !(await confirm?.([...paths.keys(), `Delete ${count} for good?`].join("\n")))) {
    throw new BatonError(
      "declined",
      `Nothing was deleted.${confirm ? "" : ` To delete ${count} unasked, add --yes.`}`,
    );
  }
  for (const id of paths.keys()) {
    context.store.delete(id);
    forgetResumed(context.env, id);
  }
  return { removed: [...paths].map(([id, path]) => ({ id, path })) };
}
