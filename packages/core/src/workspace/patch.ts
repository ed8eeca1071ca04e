import { BatonError, type Place } from "../system/index.js";
import { runGit } from "./git.js";
import type { Change } from "./tree.js";

/** The user's diff settings must not change what `git apply` gets. */
const diff = ["diff", "--binary", "--no-color", "--no-ext-diff", "--no-textconv", "--no-renames", "-U3"];
const prefixes = ["--src-prefix=a/", "--dst-prefix=b/"];

/** One file's uncommitted change, made without touching the index. `top.cwd` is the top of the worktree. */
export async function diffChange({ path, state }: Change, top: Place): Promise<Buffer> {
  const sides = state === "new" ? ["--no-index", "--", "/dev/null", path] : ["HEAD", "--", path];
  const { status, stdout, stderr } = await runGit([...diff, ...prefixes, ...sides], top);
  if (status === 0 || (status === 1 && stdout.length > 0)) return stdout;
  throw new BatonError("git", `git diff failed: ${stderr.split("\n")[0]}`);
}

/** Applies a patch file whole or not at all. A patch that is already in place is left so. */
export async function applyPatch(path: string, top: Place): Promise<"applied" | "already-applied"> {
  const apply = (...flags: string[]) => runGit(["apply", "--whitespace=nowarn", ...flags, "--", path], top);
  if ((await apply("--check", "--reverse")).status === 0) return "already-applied";
  const check = await apply("--check");
  const result = check.status === 0 ? await apply() : check;
  if (result.status === 0) return "applied";
  const cause =
    result.stderr
      .split("\n")
      .at(-1)
      ?.replace(/^error: /, "") || "git is not installed";
  throw new BatonError("conflict", `The patch does not apply here, so nothing was changed (${cause}).`);
}
