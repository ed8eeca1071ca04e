import { BatonError, type Place } from "@baton-handoff/core";
import { ceFormat } from "@baton-handoff/core/internal/documents/formats";
import { safeLine } from "@baton-handoff/core/internal/redaction";
import { folderOf, topicOf } from "@baton-handoff/core/internal/store";
import { countOf, maxDocumentBytes, numberedNames, shellLine } from "@baton-handoff/core/internal/system";
import { askGit, type Commit, PrivateIndex, readGit, runGit } from "@baton-handoff/core/internal/workspace";
import { redactText } from "@baton-handoff/core/redaction";
import type { Context } from "../context.js";
import { saveOnce } from "../pass/reuse.js";
import { captureFrom } from "../saving/capture.js";
import { nameFiles } from "../saving/patch.js";
import { launchRoom } from "../saving/room.js";
import type { ChooseSession } from "../sessions/choose.js";
import { describeRedaction, type Loaded, loadSource } from "../sources/load.js";
import { findNamed } from "../sources/named.js";
import type { SourceInput } from "../sources/read.js";
import { pushMarks } from "./identity.js";
import { type FileOptions, type Outgoing, prepareOutgoing } from "./outgoing.js";
import {
  findRef,
  findRemote,
  handoffFile,
  isTransferableId,
  listRefs,
  type Remote,
  refPrefix,
  remoteError,
  transferSeconds,
} from "./remote.js";
import { checkUnpushed } from "./unpushed.js";

export interface PushOptions extends FileOptions {
  /** A handoff or a session. Default: the calling session, or the likeliest in this repository. */
  source?: SourceInput;
  /** A remote's name or address. Default: the branch's remote, or `origin`. */
  remote?: string;
  /** Send it without asking. */
  yes?: boolean;
  /** Given an account of what will go, and where. Without this or `yes`, nothing is sent. */
  confirm?(account: string): Promise<boolean>;
  /** Asked when several sessions are as likely. */
  choose?: ChooseSession;
}

export interface Pushed {
  /** On the remote: the handoff's own, or the next number when other content has that. */
  id: string;
  ref: string;
  remote: string;
  /** The uncommitted files that went with it. */
  files: string[];
  warnings: string[];
}

/** These settings would send more than the one ref, or force it. */
async function sendRef({ name, label, top }: Remote, refspec: string, place = top): Promise<void> {
  const flags = ["--no-follow-tags", "--recurse-submodules=no"];
  const config = name.includes("=") ? {} : { [`remote.${name}.mirror`]: false };
  const result = await runGit(["push", ...flags, "--", name, refspec], place, {
    config,
    seconds: transferSeconds,
  });
  if (result.status === 0) return;
  throw remoteError(
    result.status === undefined
      ? `The push to ${label} was stopped`
      : `The push to ${label} was rejected, and nothing changed there`,
    result,
  );
}

/** The same handoff and work give the same commit, so pushing twice adds nothing. */
async function commitOutgoing(
  { cwd, env }: Place,
  { handoff, attachment, workspace }: Outgoing,
): Promise<string> {
  const document = { name: handoffFile, content: Buffer.from(ceFormat.render(handoff)) };
  if (document.content.length > maxDocumentBytes)
    throw new BatonError("too-large", "Nothing was pushed: the handoff is too large to be read again.");
  const write = async (args: string[], input: string | Buffer): Promise<string> =>
    String(await readGit(args, { cwd, env }, { input })).trim();
  const entries: string[] = [];
  for (const { name, content } of attachment ? [document, attachment] : [document]) {
    const id = await write(["hash-object", "-w", "--stdin"], content);
    entries.push(`100644 blob ${id}\t${name}\n`);
  }
  const tree = await write(["mktree"], entries.join(""));
  const date = `@${Math.max(0, Math.floor(Date.parse(handoff.createdAt) / 1000) || 0)} +0000`;
  const place = { cwd, env: { ...env, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date } };
  const args = ["commit-tree", "--no-gpg-sign", ...(workspace.head ? ["-p", workspace.head] : []), tree];
  const input = `Handoff: ${safeLine(handoff.title)}\n`;
  // Without a configured identity, git would make one up from the names of the user and the machine.
  const own = await askGit(args, place, { input, config: { "user.useConfigOnly": true } });
  const config = { "user.name": "Baton", "user.email": "baton@localhost" };
  return own ?? String(await readGit(args, place, { input, config })).trim();
}

function freeRef(id: string, commit: string, refs: ReadonlyMap<string, string>): string {
  const names = numberedNames(refPrefix + id, "");
  for (;;) {
    const ref: string = names.next().value;
    if ((refs.get(ref) ?? commit) === commit) return ref;
  }
}

function describePush(
  remote: Remote,
  ref: string,
  { handoff, files, warnings }: Outgoing,
  commits: readonly Commit[],
): string {
  const earlier = commits.length > 10 ? [`    and ${countOf(commits.length - 10, "earlier one")}`] : [];
  return [
    `To ${remote.label}${remote.label === remote.address ? "" : ` (${remote.address})`}, as ${ref}:`,
    `  the handoff "${safeLine(handoff.title)}"`,
    `  ${countOf(files.length, "uncommitted file")}${files.length > 0 ? `: ${nameFiles(files)}` : ""}`,
    `  ${countOf(commits.length, "unpushed commit")}${commits.length > 0 ? ":" : ""}`,
    ...commits.slice(0, 10).map(({ hash, subject }) => `    ${hash} ${subject}`),
    ...earlier,
    ...warnings,
    "Anyone who can read that repository can read all of this.",
  ].join("\n");
}

async function askConsent(account: string, { yes, confirm }: PushOptions): Promise<void> {
  if (yes || (await confirm?.(account))) return;
  throw new BatonError(
    "declined",
    confirm ? "Nothing was pushed." : `Nothing was pushed. To send this, add --yes.\n${account}`,
  );
}

async function pushHandoff(context: Context, loaded: Loaded, options: PushOptions): Promise<Pushed> {
  const remote = await findRemote(context, options.remote);
  const project = await context.project();
  const [outgoing, refs] = await Promise.all([
    prepareOutgoing(context, loaded, options, pushMarks(context, loaded)),
    listRefs(remote, remote.pushTarget),
  ]);
  const { head } = outgoing.workspace;
  const { commits = [], warnings: ofCommits = [] } = head
    ? await checkUnpushed(project, remote, refs, head)
    : {};
  outgoing.warnings.push(...ofCommits);
  const storedId = loaded.stored?.id ?? "";
  const wantedId = isTransferableId(storedId)
    ? storedId
    : `${folderOf(project)}/${topicOf(outgoing.handoff.title)}`;

  return PrivateIndex.use(project, context.env, async (index) => {
    const commit = await commitOutgoing(index.place, outgoing);
    const ref = freeRef(wantedId, commit, refs);
    await askConsent(describePush(remote, ref, outgoing, commits), options);
    if (!refs.has(ref)) {
      // A ref to objects that go with the private index would break the repository. A read-only one gets neither.
      if (remote.tracksHandoffs) await commitOutgoing(remote.top, outgoing).catch(() => {});
      await sendRef(remote, `${commit}:${ref}`, index.lendObjects(remote.top));
    }
    const id = ref.slice(refPrefix.length);
    const renumbered =
      id === wantedId ? [] : [`${remote.label} has other content as ${wantedId}, so this is ${id} there.`];
    const warnings = [
      ...loaded.warnings,
      ...describeRedaction(loaded.redacted),
      ...outgoing.warnings,
      ...renumbered,
    ];
    return {
      id,
      ref,
      remote: remote.label,
      files: outgoing.files.map((file) => redactText(file).text),
      warnings,
    };
  });
}

/** Sends a handoff, its uncommitted work and its unpushed commits to a ref of its own. A session is captured first. */
export async function push(context: Context, options: PushOptions = {}): Promise<Pushed> {
  const named = await findNamed(context, { source: options.source, words: ["push"], choose: options.choose });
  if ("source" in named) return pushHandoff(context, await loadSource(context, named.source), options);

  // A host will be started with it on the other machine.
  const room = { budget: launchRoom(context) };
  const saved = await captureFrom(context, named.session, room, async (composed) => {
    return (await saveOnce(context, composed, ["push"])).saved;
  });
  for (const warning of saved.warnings) context.warn(warning);
  try {
    return await pushHandoff(context, await loadSource(context, saved.path ?? ""), options);
  } catch (cause) {
    if (!(cause instanceof BatonError)) throw cause;
    const again = shellLine([...context.command, "push", saved.id ?? ""]);
    throw new BatonError(
      cause.code,
      `${cause.message}\nThe handoff is saved on this machine. To send it: ${again}`,
      { cause },
    );
  }
}

/** Removes a handoff's ref from the remote. The store here keeps its own copy. */
export async function deletePushed(
  context: Context,
  id: string,
  options: Pick<PushOptions, "remote"> = {},
): Promise<Pushed> {
  const remote = await findRemote(context, options.remote);
  const ref = findRef(await listRefs(remote, remote.pushTarget), id, remote);
  await sendRef(remote, `:${ref}`);
  const warnings = [
    `${remote.label} may keep the contents until it collects its garbage, and so may anyone who pulled them. Revoke any secret that was in them.`,
  ];
  return { id: ref.slice(refPrefix.length), ref, remote: remote.label, files: [], warnings };
}
