import { existsSync } from "node:fs";
import { join } from "node:path";
import { baseNameOf, labelOf } from "@baton-handoff/core/internal/adapter";
import { type CaptureInput, digestSession } from "@baton-handoff/core/internal/capture";
import { pathWithin, realPath } from "@baton-handoff/core/internal/system";
import {
  inspectTree,
  listCommits,
  type Project,
  type WorkingTree,
} from "@baton-handoff/core/internal/workspace";
import { askHost, type Context } from "../context.js";
import { loadParents } from "../sources/parents.js";
import { type SessionRef, type SessionSummary, summarizeSession } from "./list.js";
import { isInWorktree } from "./place.js";

/** Everything that a transcript and git say about a session. */
export interface InspectedSession {
  summary: SessionSummary;
  /** The tree here, whether or not the session ran in it. */
  tree: WorkingTree;
  facts: Omit<CaptureInput, "budget" | "measure" | "focus" | "since">;
}

type Ignored = readonly (string | undefined)[];

async function inspectWork(context: Context, project: Project, ignore: Ignored = []): Promise<WorkingTree> {
  const ignored = new Set(ignore.map((path) => path && pathWithin(project.root, realPath(path))));
  const isIgnored = (path: string): boolean =>
    ignored.has(path) || context.adapters.some((host) => askHost(context, host, () => host.isState?.(path)));
  const tree = await inspectTree(project, context, isIgnored);
  if (project.git && tree.gitProblem)
    context.warn(`The uncommitted files could not be read: ${tree.gitProblem}.`);
  return tree;
}

/** The tree without the hosts' own state, and without the files named. */
export async function currentTree(context: Context, ignore?: Ignored): Promise<WorkingTree> {
  return inspectWork(context, await context.project(), ignore);
}

export async function inspectSession(
  context: Context,
  { adapter, path, id, shortId }: SessionRef,
): Promise<InspectedSession> {
  const { cwd, env, onProgress } = context;
  // Reading hardly yields, so git has to be started first if it is to run meanwhile.
  const project = await context.project();
  const [tree, digest] = await Promise.all([
    inspectWork(context, project),
    digestSession(adapter.sessions, path, { id, cwd, env, onProgress }),
  ]);
  const { session } = digest;
  const ranHere = isInWorktree(tree.root, session.cwd);
  const [commits, parents] = await Promise.all([
    ranHere && tree.git ? listCommits(context, session.startedAt ?? "", session.updatedAt) : [],
    loadParents(context, digest.parents),
  ]);
  for (const directory of ranHere ? [tree.root, session.cwd ?? tree.root] : []) {
    const paths = (adapter.sessions.instructionFiles ?? []).map((name) => join(directory, name));
    digest.instructions.push(...paths.filter((each) => existsSync(each)));
  }
  const host = { name: baseNameOf(adapter), label: labelOf(adapter) };
  const createdAt = new Date().toISOString();
  const summary = summarizeSession(context, adapter, { ...session, shortId });
  return {
    summary,
    tree,
    facts: {
      digest,
      host,
      shortId: summary.shortId,
      tree: ranHere ? tree : undefined,
      isCalling: askHost(context, adapter, () => adapter.sessions.calling(context)) === session.id,
      commits,
      parents,
      createdAt,
    },
  };
}
