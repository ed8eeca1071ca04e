import { BatonError, type Place } from "@baton-handoff/core";
import { safeLine } from "@baton-handoff/core/internal/redaction";
import {
  type Commit,
  describeObjects,
  newSecretsIn,
  PrivateIndex,
  type Project,
  readGit,
  readObjects,
  secretsIn,
  shortHash,
  splitZ,
} from "@baton-handoff/core/internal/workspace";
import { nameFiles } from "../saving/patch.js";
import { fetchRefs, type Remote } from "./remote.js";

/** Of the files in unpushed commits, every version counted. All of it is searched for secrets. */
const maxUnpushedBytes = 64 * 2 ** 20;

const seconds = 60;

export interface Unpushed {
  /** Newest first. */
  commits: Commit[];
  /** What they refer to, but do not hold. */
  warnings: string[];
}

/**
 * The remote's commits that can be read here. Its branches that have moved on are fetched, since a tracking ref
 * may hold what the remote has dropped, or be left from another address.
 */
async function commitsOnRemote(remote: Remote, refs: ReadonlyMap<string, string>): Promise<string[]> {
  const { name, pushTarget, top } = remote;
  const known = new Set(String(await readGit(["for-each-ref", "--format=%(refname)"], top)).split("\n"));
  const isFollowed = (ref: string): boolean =>
    ref.startsWith("refs/heads/") &&
    (known.has(ref) || known.has(ref.replace("refs/heads/", () => `refs/remotes/${name}/`)));
  const here = await describeObjects([...refs.values()], top);
  const moved = [...refs].flatMap(([ref, commit]) => (isFollowed(ref) && !here.has(commit) ? ref : []));
  if (moved.length === 0) return [...here.keys()];
  await fetchRefs(remote, pushTarget, moved);
  return [...(await describeObjects([...refs.values()], top)).keys()];
}

function refuse(where: string, kinds: readonly string[]): never {
  throw new BatonError(
    "secret",
    `Nothing was pushed: ${where} holds a secret (${kinds.join(", ")}). Take it out of the commits, with \`git commit --amend\` or \`git rebase -i\`, and push again.`,
  );
}

/**
 * Searches every version of every file that the commits add, as a secret that a later one removed travels too.
 * Gives the files that are LFS pointers.
 */
async function checkFiles(range: string, boundary: readonly string[], top: Place): Promise<string[]> {
  const listing = String(await readGit(["rev-list", "--objects", "--stdin"], top, { input: range, seconds }));
  const paths = new Map([...listing.matchAll(/^(\w+) (.*)/gm)].map(([, id = "", path = ""]) => [id, path]));
  const blobs = [...(await describeObjects([...paths.keys()], top)).values()].filter(
    ({ type }) => type === "blob",
  );
  const size = blobs.reduce((sum, blob) => sum + blob.size, 0);
  if (size > maxUnpushedBytes) {
    const largest = blobs.reduce((a, b) => (b.size > a.size ? b : a));
    throw new BatonError(
      "too-large",
      `Nothing was pushed: the unpushed commits hold ${Math.ceil(size / 2 ** 20)} MiB of files, over the limit of ${maxUnpushedBytes / 2 ** 20} MiB. The largest is ${safeLine(paths.get(largest.id) ?? "")}. Send the commits with \`git push\` first.`,
    );
  }
  const contents = await readObjects(
    blobs.map(({ id }) => id),
    top,
  );
  const suspects = [...contents].filter(([, content]) => secretsIn(content).length > 0);
  const pushedAs = (id: string): string[] => boundary.map((commit) => `${commit}:${paths.get(id)}`);
  const pushed = await describeObjects(
    suspects.flatMap(([id]) => pushedAs(id)),
    top,
  );
  const earlier = await readObjects(
    [...pushed.values()].map(({ id }) => id),
    top,
  );
  for (const [id, content] of suspects) {
    const kinds = newSecretsIn(
      content,
      pushedAs(id).flatMap((name) => earlier.get(pushed.get(name)?.id ?? "") ?? []),
    );
    if (kinds.length > 0)
      refuse(`${safeLine(paths.get(id) ?? "") || "a file"}, in an unpushed commit,`, kinds);
  }
  const pointers = [...contents].filter(([, content]) =>
    content.subarray(0, 40).includes("version https://git-lfs"),
  );
  return [...new Set(pointers.map(([id]) => paths.get(id) ?? ""))];
}

async function findMovedSubmodules(commits: readonly string[], top: Place): Promise<string[]> {
  const args = ["diff-tree", "--stdin", "-r", "-z", "--root", "--no-commit-id", "--ignore-submodules=none"];
  const fields = splitZ(await readGit(args, top, { input: `${commits.join("\n")}\n`, seconds }));
  return [...new Set(fields.filter((_, at) => at % 2 === 1 && /^:\d+ 160000 /.test(fields[at - 1] ?? "")))];
}

async function readCommits(ids: readonly string[], top: Place): Promise<Commit[]> {
  return [...(await readObjects(ids, top))].map(([id, content]) => {
    const message = content.subarray(content.indexOf("\n\n") + 2);
    const kinds = secretsIn(message);
    if (kinds.length > 0) refuse(`the message of the unpushed commit ${shortHash(id)}`, kinds);
    return { hash: shortHash(id), subject: safeLine(String(message).split("\n")[0] ?? "", 72) };
  });
}

/** The commits up to `head` that the remote lacks. A secret in one, or too much, is an error. */
export function checkUnpushed(
  project: Project,
  remote: Remote,
  refs: ReadonlyMap<string, string>,
  head: string,
): Promise<Unpushed> {
  // A push sends the commits themselves, and not what `git replace` shows in their place.
  const env = { ...remote.top.env, GIT_NO_REPLACE_OBJECTS: "1" };
  return PrivateIndex.use(project, env, async ({ place: top }) => {
    const onRemote = await commitsOnRemote({ ...remote, top }, refs);
    const range = [head, ...onRemote.map((commit) => `^${commit}`), ""].join("\n");
    const listing = await readGit(["rev-list", "--boundary", "--stdin"], top, { input: range, seconds });
    const lines = String(listing).split("\n");
    const ids = lines.filter((line) => /^\w/.test(line));
    if (ids.length === 0) return { commits: [], warnings: [] };
    const boundary = lines.filter((line) => line.startsWith("-")).map((line) => line.slice(1));
    const pointers = await checkFiles(range, boundary, top);
    const submodules = await findMovedSubmodules(ids, top);
    const warnings = [
      submodules.length > 0 &&
        `The unpushed commits move ${nameFiles(submodules, 10)}. A submodule's own commits do not travel: push them there.`,
      pointers.length > 0 &&
        `The unpushed commits point to LFS content, which only LFS's own pre-push hook sends: ${nameFiles(pointers, 10)}.`,
    ].filter((warning) => warning !== false);
    return { commits: await readCommits(ids, top), warnings };
  });
}
