import { BatonError, type Place } from "@baton-handoff/core";
import { safeLine } from "@baton-handoff/core/internal/redaction";
import {
  askGit,
  causeOf,
  type GitResult,
  readGit,
  runGit,
  splitZ,
} from "@baton-handoff/core/internal/workspace";
import type { Context } from "../context.js";

export const refPrefix = "refs/baton/";

/** The file of a pushed commit that is the handoff. Its patch lies beside it, and its parent is the work's commit. */
export const handoffFile = "handoff.md";

const listingSeconds = 30;
export const transferSeconds = 600;

export interface Remote {
  /** What git is given: a remote's name, or an address. */
  name: string;
  /** What `ls-remote` is given, to see the place that a push would reach. */
  pushTarget: string;
  /** Its name, or its address without credentials. */
  label: string;
  /** Where a push goes, without credentials. */
  address: string;
  /** Whether its fetch refspecs may make git keep a ref here for one that was pushed to `refs/baton/`. */
  tracksHandoffs: boolean;
  /** The top of the worktree. */
  top: Place;
}

function withoutCredentials(address: string): string {
  return safeLine(address.replace(/(?<=:\/\/)[^/]*@/, ""), 300);
}

/** Whether text is safe both as an id in the store and as the end of a ref's name. */
export function isTransferableId(id: string): boolean {
  return /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_-]{0,99}\/[\p{L}\p{N}][\p{L}\p{M}\p{N}_-]{0,99}$/u.test(id);
}

/** The named remote, or else the one that git would push this branch to. */
export async function findRemote(context: Context, named: string | undefined): Promise<Remote> {
  const { root, git, gitProblem } = await context.project();
  if (!git)
    throw new BatonError(
      "git",
      `Handoffs travel through a git remote, and ${gitProblem ?? `${root} is not in a git repository`}.`,
    );
  const top = { cwd: root, env: context.env };
  const [listing, branch] = await Promise.all([
    readGit(["config", "--list", "-z"], top),
    askGit(["symbolic-ref", "--quiet", "--short", "HEAD"], top),
  ]);
  const entries = splitZ(listing).map((entry) => entry.split("\n", 2) as [string, string]);
  const config = new Map(entries);
  const known = [...config.keys()].flatMap((key) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? []);
  const preferred = [`branch.${branch}.pushremote`, "remote.pushdefault", `branch.${branch}.remote`].map(
    (key) => config.get(key),
  );
  const name = named ?? preferred.find((each) => each && each !== ".") ?? "origin";

  if (known.includes(name) && !name.startsWith("-")) {
    const addresses = String(await readGit(["remote", "get-url", "--push", "--all", name], top))
      .trim()
      .split("\n");
    const [address = name] = addresses;
    const pushTarget = address === (await askGit(["remote", "get-url", name], top)) ? name : address;
    const tracksHandoffs = entries.some(
      ([key, value]) => key === `remote.${name}.fetch` && /^\+?(?:refs\/baton|(?:refs\/)?\w*\*)/.test(value),
    );
    return {
      name,
      pushTarget,
      label: safeLine(name),
      address: addresses.map(withoutCredentials).join(" and "),
      tracksHandoffs,
      top,
    };
  }
  if (/^[^-].*[/:]|^\//.test(name)) {
    const address = withoutCredentials(name);
    return { name, pushTarget: name, label: address, address, tracksHandoffs: false, top };
  }
  throw new BatonError(
    "not-found",
    known.length > 0
      ? `This repository has no remote named ${safeLine(name)}. Give --remote one of: ${safeLine(known.join(", "))}.`
      : "This repository has no remote. Add one with `git remote add origin URL`, or carry the work in files: baton capture --patch --out DIR/",
  );
}

/** What git said of a failure to reach a remote, with the way on where there is a usual one. */
export function remoteError(failure: string, result: GitResult): BatonError {
  const { stderr, status } = result;
  const wantsLogin =
    /terminal prompts disabled|could not read (?:Username|Password)|Permission denied \(|Host key verification|Authentication failed/;
  const advice = [
    /shallow/.test(stderr) && "This is a shallow clone. Run `git fetch --unshallow`, and try again.",
    wantsLogin.test(stderr) &&
      "Baton answers no prompt: keep your credentials in a credential helper or ssh-agent, so that `git fetch` asks nothing.",
    status === undefined && "To wait longer, set BATON_GIT_TIMEOUT to a number of seconds.",
  ].find(Boolean);
  const cause = causeOf({
    ...result,
    stderr: stderr.replace(/(?<=:\/\/)[^/\s]*@/g, "").replace(/^To .*\n/m, ""),
  });
  return new BatonError("git", `${failure} (${cause}).${advice ? ` ${advice}` : ""}`);
}

/** The remote's branches, tags and handoffs: each one's commit, by its full name. */
export async function listRefs({ top, label }: Remote, target: string): Promise<Map<string, string>> {
  const patterns = ["refs/heads/*", "refs/tags/*", `${refPrefix}*`];
  const result = await runGit(["ls-remote", "--refs", "--", target, ...patterns], top, {
    seconds: listingSeconds,
  });
  if (result.status !== 0) throw remoteError(`Cannot reach ${label}`, result);
  const lines = String(result.stdout).matchAll(/^([0-9a-f]+)\t(.+)$/gm);
  return new Map([...lines].map(([, commit = "", ref = ""]) => [ref, commit]));
}

/** Brings the refs' objects into the repository, and writes no ref there. */
export async function fetchRefs(
  { label, top }: Remote,
  target: string,
  refs: readonly string[],
): Promise<void> {
  const flags = [
    "--no-tags",
    "--no-write-fetch-head",
    "--no-recurse-submodules",
    "--no-prune",
    "--no-auto-gc",
    "--refmap=",
  ];
  const input = refs.map((ref) => `${ref}\n`).join("");
  const result = await runGit(["fetch", ...flags, "--stdin", "--", target], top, {
    input,
    seconds: transferSeconds,
  });
  if (result.status !== 0) throw remoteError(`Cannot fetch from ${label}`, result);
}

/** The ref that an id names, or a topic alone. */
export function findRef(refs: ReadonlyMap<string, string>, reference: string, { label }: Remote): string {
  const id = reference.normalize("NFC").replace(refPrefix, "");
  const ids = [...refs.keys()]
    .filter((ref) => ref.startsWith(refPrefix))
    .map((ref) => ref.slice(refPrefix.length));
  const [found, ...others] = ids.includes(id) ? [id] : ids.filter((each) => each.endsWith(`/${id}`));
  if (found && others.length === 0) return refPrefix + found;
  const list = (some: string[]): string =>
    some
      .slice(0, 20)
      .map((each) => `\n  ${safeLine(each)}`)
      .join("");
  if (found)
    throw new BatonError(
      "ambiguous",
      `Several handoffs on ${label} have that topic. Give one of:${list([found, ...others])}`,
    );
  const there = ids.length > 0 ? `It has:${list(ids)}` : "It has none: send one with `baton push`.";
  throw new BatonError("not-found", `There is no handoff named ${safeLine(reference)} on ${label}. ${there}`);
}
