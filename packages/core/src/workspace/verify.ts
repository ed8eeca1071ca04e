import type { Handoff, Workspace } from "../model/index.js";
import { safeLine } from "../redaction/index.js";
import { countOf, type Env, pathWithin, realPath } from "../system/index.js";
import { compareFiles } from "./compare-files.js";
import { isCommitHash, shortHash } from "./git.js";
import { filesChangedSince } from "./history.js";
import { nameRemote } from "./project.js";
import type { WorkingTree } from "./tree.js";

export type Verdict =
  "HANDOFF VERIFIED" | "HANDOFF REGRESSION" | "HANDOFF NEEDS COMPATIBLE WORKSPACE" | "HANDOFF UNVERIFIED";

/** `checkout` is another worktree or clone of the same repository. */
export type DifferenceKind = "repository" | "checkout" | "branch" | "commit" | "file";

interface Difference {
  kind: DifferenceKind;
  text: string;
}

export interface Verification {
  verdict: Verdict;
  /** One sentence for each place, branch, commit or file that differs. */
  differences: string[];
  /** The kinds of those differences, each once, for a program to act on. */
  differsIn?: DifferenceKind[];
  /** What could not be checked. */
  notes: string[];
  /** The workspace now, such as `main @ a912d09, 3 uncommitted files`. */
  current: string;
}

/** Whether the workspace is known to differ, as opposed to matching or being unrecorded. */
export function hasDrifted({ verdict }: Verification): boolean {
  return verdict === "HANDOFF REGRESSION" || verdict === "HANDOFF NEEDS COMPATIBLE WORKSPACE";
}

export function describeTree({ git, gitProblem, identity, changes }: WorkingTree): string {
  if (gitProblem) return "unread by git";
  if (!git) return identity.fingerprint ? `${countOf(changes.length, "file")}, outside git` : "outside git";
  const commit = identity.head ? shortHash(identity.head) : "no commits";
  const work = changes.length > 0 ? countOf(changes.length, "uncommitted file") : "clean";
  return `${safeLine(identity.branch ?? "detached")} @ ${commit}, ${work}`;
}

function sameCommit(recorded: string, current = ""): boolean {
  return current.startsWith(recorded.toLowerCase());
}

function isElsewhere({ root, cwd }: Workspace, tree: WorkingTree): boolean {
  if (root) return realPath(root) !== tree.root;
  if (!cwd) return false;
  const inside = pathWithin(tree.root, realPath(cwd));
  return tree.git ? inside === undefined : inside !== "";
}

function isAnotherRepository(recorded: Workspace, { identity, git }: WorkingTree): boolean {
  if (!git) return Boolean(recorded.rootCommit ?? recorded.head);
  const remote = nameRemote(recorded.repository ?? "");
  // A shallow clone has another root commit, but the same remote.
  if (remote && remote === identity.repository) return false;
  return Boolean(recorded.rootCommit && !sameCommit(recorded.rootCommit, identity.rootCommit));
}

/** Compares a handoff's workspace with the tree. `here` accepts another checkout of the same repository. */
export async function verifyWorkspace(
  handoff: Pick<Handoff, "workspace" | "createdAt">,
  tree: WorkingTree,
  { env, here = false }: { env: Env; here?: boolean },
): Promise<Verification> {
  const recorded = handoff.workspace ?? {};
  const { branch, head, fingerprint } = tree.identity;
  const answer = (verdict: Verdict, differences: Difference[], notes: string[] = []): Verification => ({
    verdict,
    differences: differences.map(({ text }) => text),
    differsIn: [...new Set(differences.map(({ kind }) => kind))],
    notes,
    current: describeTree(tree),
  });

  const recordedHead = recorded.head && isCommitHash(recorded.head) ? recorded.head : undefined;
  if (tree.gitProblem && (recordedHead || recorded.root)) {
    return answer("HANDOFF UNVERIFIED", [], [`Nothing could be checked: ${safeLine(tree.gitProblem)}.`]);
  }
  const isAtHead = !recordedHead || sameCommit(recordedHead, head);
  const touched = isAtHead ? [] : await filesChangedSince(recordedHead, { cwd: tree.root, env });
  const committed = touched?.filter(tree.isWork);
  // Committing a handoff is how it reaches a teammate, and changes none of the work.
  const onlyHandoffs = Boolean(touched?.length) && committed?.length === 0;
  const moved = !isAtHead && !onlyHandoffs;
  const sharesHistory = recordedHead !== undefined && committed !== undefined;
  const place = recorded.root ?? recorded.cwd;
  const elsewhere = isElsewhere(recorded, tree);
  if ((elsewhere || !place) && !sharesHistory && isAnotherRepository(recorded, tree)) {
    const name = safeLine([recorded.repository, place].filter(Boolean).join(", at "));
    const text = `Made in another repository${name && `: ${name}`}`;
    return answer("HANDOFF NEEDS COMPATIBLE WORKSPACE", [{ kind: "repository", text }]);
  }
  if (elsewhere && !here) {
    return answer(
      "HANDOFF NEEDS COMPATIBLE WORKSPACE",
      [{ kind: "checkout", text: `Made in ${safeLine(place ?? "")}, not ${safeLine(tree.root)}` }],
      ["Run this there, or add --here to compare with this checkout."],
    );
  }

  const differences: Difference[] = [];
  const wasDetached = !recorded.branch && recorded.fingerprint !== undefined && recordedHead !== undefined;
  const recordedBranch = recorded.branch === "HEAD" ? undefined : recorded.branch;
  // Compared as shown, since the record has been redacted.
  const [wasOn, nowOn] = [recordedBranch, branch].map((name) => safeLine(name || "detached"));
  if ((recordedBranch || wasDetached) && wasOn !== nowOn && tree.git) {
    differences.push({ kind: "branch", text: `Branch: was ${wasOn}, now ${nowOn}` });
  }
  const hadNoCommits = (recorded.root ?? recorded.repository) && recorded.fingerprint && !recorded.head;
  if (moved || (hadNoCommits && head)) {
    const unknown = committed === undefined ? " (this checkout lacks the recorded commit)" : "";
    const [was, now] = [recordedHead, head].map((hash) => (hash ? shortHash(hash) : "none"));
    differences.push({ kind: "commit", text: `Commit: was ${was}, now ${now}${unknown}` });
  }
  const comparable = recorded.fingerprint !== undefined && fingerprint !== undefined;
  const sameCheckout = place !== undefined && !elsewhere;
  const circumstances = { env, recordedAt: handoff.createdAt, committed: committed ?? [], sameCheckout };
  const { files = [], unnamed = "" } = fingerprint ? await compareFiles(recorded, tree, circumstances) : {};
  for (const [path, change] of files)
    differences.push({ kind: "file", text: `File: ${safeLine(path)} ${change}` });
  if (unnamed && !differences.some(({ kind }) => kind !== "branch"))
    differences.push({ kind: "file", text: `Files: ${unnamed}` });

  const notes = [
    ...(onlyHandoffs ? ["The commit is not the recorded one, but differs only in handoffs."] : []),
    ...(comparable ? [] : ["File contents could not be checked: no fingerprint of them was taken."]),
  ];
  if (differences.length > 0) return answer("HANDOFF REGRESSION", differences, notes);
  if (comparable || (recordedHead && fingerprint === "clean")) return answer("HANDOFF VERIFIED", [], notes);
  const matched = recordedHead ? "The commit matches." : "The handoff records no commit.";
  return answer("HANDOFF UNVERIFIED", [], [matched, ...notes]);
}
