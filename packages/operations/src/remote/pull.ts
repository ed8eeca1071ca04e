import { basename, dirname, join, relative } from "node:path";
import { BatonError, type Handoff } from "@baton-handoff/core";
import { safeLine } from "@baton-handoff/core/internal/redaction";
import type { StoredFile } from "@baton-handoff/core/internal/store";
import { realPath, shellLine } from "@baton-handoff/core/internal/system";
import { redactHandoff, redactText } from "@baton-handoff/core/redaction";
import type { Context } from "../context.js";
import { suggestSuccessor } from "../pass/successors.js";
import { findSessions, sessionHosts } from "../sessions/list.js";
import { describeRedaction } from "../sources/load.js";
import { KnownHandoffs, notePulled, wasPulled } from "./identity.js";
import { type Incoming, readIncoming } from "./incoming.js";
import { makeWorktree, type PulledWorktree, worktreePath } from "./pulled-worktree.js";
import { fetchRefs, findRef, findRemote, listRefs, type Remote, refPrefix } from "./remote.js";

export interface PullOptions {
  /** One handoff, by its id on the remote or its topic. Default: all. */
  id?: string;
  /** A remote's name or address. Default: the branch's remote, or `origin`. */
  remote?: string;
  /** A new directory, for a worktree that holds the work. Needs `id`. */
  worktree?: string;
}

export interface PulledHandoff {
  /** In the store here: the same as on the remote, or the next number when other content has that. */
  id: string;
  ref: string;
  path: string;
  title: string;
  /** False when the store had it already. */
  isNew: boolean;
}

export interface Pulled {
  remote: string;
  /** Oldest first. */
  handoffs: PulledHandoff[];
  worktree?: PulledWorktree;
  /** The command that goes on with the newest. Null when there is none. */
  next: string | null;
  warnings: string[];
}

/** Hooks give a session its own handoff unasked, so one from elsewhere must not pass for a local session's. */
async function withoutLocalSession(context: Context, handoff: Handoff): Promise<Handoff> {
  const id = handoff.source?.sessionId;
  const isLocal =
    id && (await findSessions(context, sessionHosts(context), { id })).some((session) => session.id === id);
  return isLocal ? { ...handoff, source: { ...handoff.source, sessionId: undefined } } : handoff;
}

async function storeIncoming(
  context: Context,
  known: KnownHandoffs,
  { id, commit, handoff, attachment }: Incoming,
): Promise<StoredFile> {
  const redacted = redactHandoff(known.localized(await withoutLocalSession(context, handoff), commit));
  const file = await context.store.save(redacted.handoff, dirname(id), { topic: basename(id), attachment });
  known.add(file);
  await notePulled(context, commit);
  for (const warning of describeRedaction(redacted.kinds)) context.warn(warning);
  if (file.id !== id) context.warn(`Other content has the id ${id} here, so that handoff is ${file.id}.`);
  return file;
}

function describe({ ref, handoff }: Incoming, { id, path }: StoredFile, isNew: boolean): PulledHandoff {
  return { id, ref, path, title: safeLine(handoff.title), isNew };
}

/** When all are pulled, a ref that is no handoff is a warning. */
async function fetchHandoffs(context: Context, remote: Remote, id: string | undefined): Promise<Incoming[]> {
  const refs = await listRefs(remote, remote.name);
  const wanted =
    id === undefined
      ? [...refs.keys()].filter((ref) => ref.startsWith(refPrefix))
      : [findRef(refs, id, remote)];
  if (wanted.length > 0) await fetchRefs(remote, remote.name, wanted);
  const handoffs: Incoming[] = [];
  for (const ref of wanted) {
    try {
      handoffs.push(await readIncoming(remote, ref, refs.get(ref) ?? ""));
    } catch (error) {
      if (id !== undefined || !(error instanceof BatonError) || error.code === "git") throw error;
      context.warn(error.message);
    }
  }
  // A parent is stored before its child, which records the id that it got.
  return handoffs.sort((a, b) => Date.parse(a.handoff.createdAt) - Date.parse(b.handoff.createdAt) || 0);
}

async function pullIntoWorktree(
  context: Context,
  remote: Remote,
  incoming: Incoming,
  path: string,
): Promise<Pulled> {
  const known = new KnownHandoffs(context);
  const handoffs: PulledHandoff[] = [];
  const made = await makeWorktree(remote.top, path, incoming, async () => {
    const earlier = known.pulledFrom(incoming.id, incoming.commit);
    const file = earlier ?? (await storeIncoming(context, known, incoming));
    handoffs.push(describe(incoming, file, !earlier));
    return file.id;
  });
  const recorded = incoming.handoff.workspace?.branch;
  const detached = `The branch name ${safeLine(recorded ?? "")} is not free here, so the worktree is on no branch. Before you commit there, run: git switch -c NAME`;
  const worktree = { ...made, files: made.files.map((file) => redactText(file).text) };
  // The sender's host may be at its limit, but one that is installed is better than none.
  const host =
    (await suggestSuccessor(context, incoming.handoff.source?.host ?? "")) ??
    (await suggestSuccessor(context, ""));
  const words = [...context.command, ...(host ? ["pass", host] : ["resume"]), handoffs[0]?.id ?? ""];
  const next = `${shellLine(["cd", path])} && ${shellLine(words)}`;
  return {
    remote: remote.label,
    handoffs,
    worktree,
    next,
    warnings: recorded && !made.branch ? [detached] : [],
  };
}

/** Fetches pushed handoffs into the store. Nothing in the user's own checkout changes. */
export async function pull(context: Context, options: PullOptions = {}): Promise<Pulled> {
  if (options.worktree !== undefined && options.id === undefined) {
    throw new BatonError(
      "usage",
      "--worktree needs one handoff: baton pull ID --worktree DIR. To see the ids, run: baton pull",
    );
  }
  const path = options.worktree === undefined ? undefined : worktreePath(context, options.worktree);
  const remote = await findRemote(context, options.remote);
  const fetched = await fetchHandoffs(context, remote, options.id);
  if (path && fetched[0]) return pullIntoWorktree(context, remote, fetched[0], path);

  const known = new KnownHandoffs(context);
  const sameRemote = options.remote === undefined ? [] : ["--remote", remote.label];
  const pullLine = (id: string, ...flags: string[]): string =>
    shellLine([...context.command, "pull", id, ...sameRemote, ...flags]);
  const handoffs: PulledHandoff[] = [];
  for (const incoming of fetched) {
    const { id, commit, handoff } = incoming;
    const earlier = known.pulledFrom(id, commit) ?? known.originalOf(id, handoff);
    if (!earlier && options.id === undefined && wasPulled(context, commit)) {
      context.warn(`${id} was deleted here, and was not pulled again. To have it back: ${pullLine(id)}`);
    } else
      handoffs.push(describe(incoming, earlier ?? (await storeIncoming(context, known, incoming)), !earlier));
  }
  const nextLine = ({ id, ref }: PulledHandoff): string => {
    const { handoff, attachment } = fetched.find((incoming) => incoming.ref === ref) ?? {};
    // Without a commit there is nothing to make a worktree from.
    if (!handoff?.workspace?.head)
      return shellLine([...context.command, "resume", id, ...(attachment ? ["--apply-patch"] : [])]);
    const parent = relative(realPath(context.cwd), dirname(remote.top.cwd));
    const beside = join(parent, `${basename(remote.top.cwd)}-${basename(ref)}`);
    return pullLine(ref.slice(refPrefix.length), "--worktree", beside);
  };
  const newest = handoffs.findLast(({ isNew }) => isNew) ?? handoffs.at(-1);
  return { remote: remote.label, handoffs, next: newest ? nextLine(newest) : null, warnings: [] };
}
