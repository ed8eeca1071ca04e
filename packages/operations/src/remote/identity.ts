// An id can be taken by other content on another machine, so these marks say which handoff is which.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Handoff } from "@baton-handoff/core";
import {
  batonHome,
  makePrivateDirectory,
  type StoredFile,
  stateDirectory,
} from "@baton-handoff/core/internal/store";
import { readHead } from "@baton-handoff/core/internal/store/discovery";
import { replaceFile } from "@baton-handoff/core/internal/system";
import { hashOf } from "@baton-handoff/core/internal/workspace";
import type { Context } from "../context.js";
import type { Loaded } from "../sources/load.js";
import { isTransferableId } from "./remote.js";

/** A value of a stored handoff's frontmatter, which Baton writes as one line of JSON. */
function fieldIn(head: string | undefined, key: string): string | undefined {
  return new RegExp(`^${key}: "(.*)"$`, "m").exec(head ?? "")?.[1];
}

function hashOfFile(path: string): string {
  return hashOf(readFileSync(path), 12);
}

/** What a pushed copy says of its original and of its parent, for a store that has either. */
export function pushMarks(context: Context, { handoff, stored }: Loaded): Handoff["extra"] {
  const parent = handoff.parent ? context.store.find(handoff.parent, "") : undefined;
  const parentCreatedAt = parent && fieldIn(readHead(parent.path), "created_at");
  return {
    ...(stored && { pushed_from: hashOfFile(stored.path) }),
    ...(parentCreatedAt && { parent_created_at: parentCreatedAt }),
  };
}

/** Finds stored handoffs by their frontmatter, reading each folder's once. */
export class KnownHandoffs {
  private readonly folders = new Map<string, { file: StoredFile; head?: string }[]>();
  private readonly context: Context;

  constructor(context: Context) {
    this.context = context;
  }

  /** The copy that an earlier pull made of this commit. */
  pulledFrom(id: string, commit: string): StoredFile | undefined {
    return this.having(id, "pulled_from", commit.slice(0, 12))[0];
  }

  /** The handoff that this one was pushed from, when that was done here. */
  originalOf(id: string, { createdAt, extra }: Handoff): StoredFile | undefined {
    return this.having(id, "created_at", createdAt).find(
      ({ path }) => hashOfFile(path) === extra?.pushed_from,
    );
  }

  /** The handoff as it is stored here: marked with its commit, and with its parent's id in this store. */
  localized(handoff: Handoff, commit: string): Handoff {
    const { pushed_from: _, parent_created_at: parentCreatedAt, ...extra } = handoff.extra ?? {};
    const parent =
      handoff.parent && typeof parentCreatedAt === "string"
        ? this.having(handoff.parent, "created_at", parentCreatedAt)[0]?.id
        : undefined;
    return { ...handoff, parent, extra: { ...extra, pulled_from: commit.slice(0, 12) } };
  }

  add(file: StoredFile): void {
    this.folders.get(dirname(file.id))?.push({ file, head: readHead(file.path) });
  }

  private having(id: string, key: string, value: string): StoredFile[] {
    if (!isTransferableId(id)) return [];
    const folder = dirname(id);
    const known =
      this.folders.get(folder) ??
      this.context.store.list(folder).map((file) => ({ file, head: readHead(file.path) }));
    this.folders.set(folder, known);
    return known.filter(({ head }) => fieldIn(head, key) === value).map(({ file }) => file);
  }
}

/** Whether this commit was pulled before, so that a handoff which is no longer stored was deleted. */
export function wasPulled({ env }: Context, commit: string): boolean {
  return existsSync(join(stateDirectory(env), "pulled", commit));
}

export async function notePulled({ env }: Context, commit: string): Promise<void> {
  try {
    await replaceFile(join(makePrivateDirectory(batonHome(env), ".state", "pulled"), commit), "");
  } catch {
    // In a sandbox. The handoff is stored all the same.
  }
}
