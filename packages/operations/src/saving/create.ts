import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { BatonError, type Handoff } from "@baton-handoff/core";
import {
  completeDraft,
  describeExcess,
  lastTestRun,
  sessionFiles,
} from "@baton-handoff/core/internal/capture";
import { coldRead, labelLocalPaths } from "@baton-handoff/core/internal/documents/lint";
import { measureAs } from "@baton-handoff/core/internal/redaction";
import { isPatchName } from "@baton-handoff/core/internal/store";
import { homeDirectory } from "@baton-handoff/core/internal/system";
import { redactHandoff, removeEmails } from "@baton-handoff/core/redaction";
import type { Context } from "../context.js";
import { findCaller, findCallingSession } from "../sessions/calling.js";
import { chooseTranscript } from "../sessions/choose.js";
import { currentTree, type InspectedSession, inspectSession } from "../sessions/inspect.js";
import { loadSource } from "../sources/load.js";
import type { SourceInput } from "../sources/read.js";
import { listedFiles, parseStatus, withIndex, withItems } from "./draft.js";
import { packWork, patchLineLength } from "./patch.js";
import { findReplaced } from "./replaced.js";
import { budgetOf, outputFormat, type Saved, type SaveOptions, saveHandoff } from "./save.js";
import { filesOfAncestors, relativeFiles } from "./work-files.js";

export interface CreateOptions extends SaveOptions {
  /** Markdown, or a document in any format that Baton reads. */
  draft: SourceInput;
  status?: string;
  /** Open tasks, besides those that its transcript shows. */
  tasks?: readonly string[];
  /** The session whose facts are added. Default: the calling one, if there is one. */
  session?: string;
  /** The id of a draft that this session saved earlier, which this one corrects and replaces. */
  replace?: string;
}

/** A draft is worth saving even when its session's transcript has not been written yet. */
async function inspectFor(
  context: Context,
  session: string | undefined,
): Promise<InspectedSession | string | undefined> {
  try {
    const transcript = session
      ? await chooseTranscript(context, { session, words: ["create", "--session"] })
      : await findCallingSession(context);
    return transcript && (await inspectSession(context, transcript));
  } catch (error) {
    if (!(error instanceof BatonError) || error.code === "ambiguous") throw error;
    return `The session's own facts were not added. ${error.message}`;
  }
}

/** Hooks find a session's handoff by its id, so a draft records that even without the session's facts. */
async function sourceWithoutFacts(context: Context, session: string | undefined): Promise<Handoff["source"]> {
  if (session) return { sessionId: session, kind: "draft" };
  const caller = await findCaller(context);
  return { host: caller?.adapter.name, sessionId: caller?.id, kind: "draft" };
}

/** Counts the files that the writer named among the session's own, so that one list holds them all. */
function withNamedFiles(
  { facts, tree }: InspectedSession,
  files: readonly string[],
): InspectedSession["facts"] {
  const { digest } = facts;
  const seen = new Set(digest.files.map(({ path }) => resolve(digest.session.cwd ?? tree.root, path)));
  const named = files
    .map((file) => resolve(tree.root, file))
    .filter((path) => !seen.has(path))
    .map((path) => ({ at: 0, path, created: false, deleted: false, undone: false, bySubagentOnly: false }));
  return { ...facts, digest: { ...digest, files: [...named, ...digest.files] } };
}

/** With no transcript to show which addresses the user typed, what an agent wrote keeps none. */
function withoutEmails<Written>(written: Written): Written {
  return JSON.parse(
    JSON.stringify(written, (_, value) => (typeof value === "string" ? removeEmails(value) : value)),
  );
}

export async function create(context: Context, options: CreateOptions): Promise<Saved> {
  const wantsPatch = options.patch || options.allFiles;
  const measure = measureAs(outputFormat(context, options));
  const budget = budgetOf(context, options.budget) - (wantsPatch ? patchLineLength : 0);
  const status = options.status === undefined ? undefined : parseStatus(options.status);
  const [loaded, found] = await Promise.all([
    loadSource(context, options.draft),
    inspectFor(context, options.session),
  ]);
  const inspected = typeof found === "string" ? undefined : found;
  const tree = inspected?.tree ?? (await currentTree(context));
  const files = relativeFiles(options.files ?? [], context, tree.root);

  const given = { handoff: loaded.handoff, focus: options.focus, tasks: options.tasks ?? [] };
  const written = !inspected && (await findCaller(context)) ? withoutEmails(given) : given;
  const lostEmails = JSON.stringify(written) === JSON.stringify(given) ? [] : ["email"];

  // A patch that the draft's own frontmatter names is of another moment.
  const { patch: _, ...extra } = written.handoff.extra ?? {};
  const dated: Handoff = {
    ...written.handoff,
    ...(isPatchName(loaded.handoff.extra?.patch) && { extra }),
    createdAt: new Date().toISOString(),
    focus: written.focus ?? written.handoff.focus,
    status: status ?? loaded.handoff.status,
    source: inspected ? { kind: "draft" } : await sourceWithoutFacts(context, options.session),
    workspace: tree.identity,
  };
  const known = inspected?.facts.tree
    ? files.filter((file) => file && existsSync(resolve(tree.root, file)))
    : [];
  const facts = inspected && withNamedFiles(inspected, known);
  const unknown = files.filter((file) => !known.includes(file)).map((file) => file || ".");
  const listed = withItems(withItems(dated, "files", unknown), "remaining", written.tasks);
  const draft = withIndex(labelLocalPaths(listed, { root: tree.root, home: homeDirectory(context.env) }));
  const composed = facts
    ? completeDraft(draft, { ...facts, focus: draft.focus, budget, measure })
    : { ...redactHandoff(draft), warnings: [] };
  const size = measure(composed.handoff);
  const review = { root: tree.root, lastTestRun: inspected && lastTestRun(inspected.facts.digest) };
  const replaces = await findReplaced(context, options, composed.handoff, review);

  const ownFiles = async (): Promise<string[]> => [
    ...files,
    ...listedFiles(
      loaded.handoff,
      tree.changes.map(({ path }) => path),
    ),
    ...(inspected ? sessionFiles(inspected.facts.digest, tree) : []),
    ...(await filesOfAncestors(
      context,
      inspected?.facts.digest.parents ?? (draft.parent ? [draft.parent] : []),
      tree,
    )),
  ];
  const packed = wantsPatch
    ? await packWork(context, tree, options.allFiles ? "all" : await ownFiles())
    : undefined;
  const warnings = [
    ...loaded.warnings,
    ...(typeof found === "string" ? [found] : []),
    ...composed.warnings,
    ...(!facts && size > budget ? [describeExcess(size, budget)] : []),
    ...coldRead(composed.handoff, review).map(({ message }) => message),
    ...(packed?.warnings ?? []),
  ];
  const kinds = [...new Set([...loaded.redacted, ...lostEmails, ...composed.kinds])].sort();
  return saveHandoff(
    context,
    {
      handoff: composed.handoff,
      kinds,
      warnings,
      attachment: packed?.attachment,
      patch: packed && { files: packed.files, leftOut: packed.leftOut },
      replaces,
    },
    options,
  );
}
