import { isAbsolute } from "node:path";
import type { Handoff } from "@baton-handoff/core";
import type { Context } from "../context.js";
import { type Loaded, loadSource } from "./load.js";

/** The id comes from a transcript or a handoff, so it may name a stored or declared handoff and nothing else. */
async function loadParent(context: Context, id: string): Promise<Loaded | undefined> {
  const path = isAbsolute(id) ? id : context.store.find(id, "")?.path;
  const loaded = path ? await loadSource(context, path).catch(() => undefined) : undefined;
  return loaded?.format ? loaded : undefined;
}

/** Those of the handoffs that can still be read, by id. */
export async function loadParents(context: Context, ids: readonly string[]): Promise<Map<string, Handoff>> {
  const parents = new Map<string, Handoff>();
  for (const id of new Set(ids)) {
    const parent = await loadParent(context, id);
    if (parent) parents.set(id, parent.handoff);
  }
  return parents;
}

/** The chain of handoffs that starts at `id`, nearest first. */
export async function loadAncestry(context: Context, id: string | undefined): Promise<Map<string, Handoff>> {
  const chain = new Map<string, Handoff>();
  for (let next = id; next !== undefined && !chain.has(next); next = chain.get(next)?.parent) {
    const parent = await loadParent(context, next);
    if (parent) chain.set(next, parent.handoff);
  }
  return chain;
}
