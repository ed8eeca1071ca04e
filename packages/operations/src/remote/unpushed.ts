import { BatonError, type Place } from "@baton-handoff/core";
import { safeLine } from "@baton-handoff/core/internal/redaction";
import {
  type Commit,
  describeObjects,
  newSecretsIn,
  readGit,
  readObjects,
  secretsIn,
  shortHash,
} from "@baton-handoff/core/internal/workspace";
import type { Remote } from "./remote.js";

/** Of the files in unpushed commits, every version counted. All of it is searched for secrets. */
const maxUnpushedBytes = 64 * 2 ** 20;

const seconds = 60;

/** The commits that the remote is known to have. Where a branch has moved on there, its tracking ref stands in. */
async function commitsOnRemote({ name, top }: Remote, refs: ReadonlyMap<string, string>): Promise<string[]> {
  const tracking = (ref: string): string => ref.replace("refs/heads/", `refs/remotes/${name}/`);
  const branches = [...refs.keys()].filter((ref) => ref.startsWith("refs/heads/"));
  const here = await describeObjects(
    [...refs.values(), ...branches.map(tracking).filter((ref) => !ref.includes(":"))],
    top,
  );
  return [...refs].flatMap(([ref, commit]) => {
    const standIn = ref.startsWith("refs/heads/") ? here.get(tracking(ref)) : undefined;
    return (here.get(commit) ?? standIn)?.id ?? [];
  });
}

function refuse(where: string, kinds: readonly string[]): never {
  throw new BatonError(
    "secret",
    `Nothing was pushed: ${where} holds a secret (${kinds.join(", ")}). Take it out of the commits, with \`git commit --amend\` or \`git rebase -i\`, and push again.`,
  );
}

/** Searches every version of every file that the commits add, as a secret that a later one removed travels too. */
async function checkFiles(range: string, boundary: readonly string[], top: Place): Promise<void> {
  const listing = String(await readGit(["rev-list", "--objects", "--stdin"], top, { input: range, seconds }));
  const paths = new Map([...listing.matchAll(/^(\w+) (.+)$/gm)].map(([, id = "", path = ""]) => [id, path]));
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
    if (kinds.length > 0) refuse(`${safeLine(paths.get(id) ?? "")}, in an unpushed commit,`, kinds);
  }
}

/** The commits up to `head` that the remote lacks, newest first. A secret in one, or too much, is an error. */
export async function checkUnpushed(
  remote: Remote,
  refs: ReadonlyMap<string, string>,
  head: string,
): Promise<Commit[]> {
  const { top } = remote;
  const range = [head, ...(await commitsOnRemote(remote, refs)).map((commit) => `^${commit}`), ""].join("\n");
  const lines = String(
    await readGit(["rev-list", "--boundary", "--stdin"], top, { input: range, seconds }),
  ).split("\n");
  const ids = lines.filter((line) => /^\w/.test(line));
  if (ids.length === 0) return [];
  await checkFiles(
    range,
    lines.filter((line) => line.startsWith("-")).map((line) => line.slice(1)),
    top,
  );

  return [...(await readObjects(ids, top))].map(([id, content]) => {
    const message = content.subarray(content.indexOf("\n\n") + 2);
    const kinds = secretsIn(message);
    if (kinds.length > 0) refuse(`the message of the unpushed commit ${shortHash(id)}`, kinds);
    return { hash: shortHash(id), subject: safeLine(String(message).split("\n")[0] ?? "", 72) };
  });
}
