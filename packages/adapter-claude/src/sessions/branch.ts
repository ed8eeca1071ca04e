// Records form a tree, and a rewind leaves its dead branch in the file, unmarked. But the tree also forks at
// parallel calls, at a second compaction and where two programs write one session. So a branch is dead only when
// a prompt took the place of the one that began it, and nothing was added to it afterwards.
import { IdIndex, type Transcript, visitLines } from "@baton-handoff/core/internal/kit/transcripts";
import { linkOf, Part } from "./links.js";

// In place of a parent's line number:
const root = -1;
const unlinked = -2;
const repeated = -3;

/** A prompt that follows the same step of the conversation as an earlier one. */
interface Fork {
  earlier: number;
  later: number;
}

/** By line number. */
interface Tree {
  parents: number[];
  parts: Part[];
  forks: Fork[];
}

async function readTree(file: Transcript, onProgress: (share: number) => void): Promise<Tree> {
  const tree: Tree = { parents: [], parts: [], forks: [] };
  const index = new IdIndex();
  /** For each line, itself if it is a step of the conversation, or else the step that it follows. */
  const steps: number[] = [];
  const promptAfter = new Map<number, number>();
  let previous = { line: root, uuid: "" };
  // Since the last step. After a replay, or a second compaction, the host may lose its place in the history.
  let [hasReplayed, hasCompacted] = [false, false];
  /** The last step that came just after a compaction. */
  let afterCompaction = root;

  const add = (parent: number, part: Part, step: number): void => {
    tree.parents.push(parent);
    tree.parts.push(part);
    steps.push(step);
  };
  const visit = (bytes: Buffer, line: number): void => {
    const link = linkOf(bytes);
    if (!link || !index.add(link.uuid, line)) {
      hasReplayed ||= link !== undefined;
      add(link ? repeated : unlinked, Part.passive, root);
      return;
    }
    const { uuid, part } = link;
    // A parent that is damaged or missing must not take the earlier history with it.
    const known =
      link.parent === null || [previous.uuid, uuid].includes(link.parent)
        ? undefined
        : index.get(link.parent);
    const parent = link.parent === null ? root : (known ?? previous.line);
    const step = steps[parent] ?? root;
    previous = { line, uuid };
    if (part === Part.prompt || part === Part.aside) {
      const earlier = promptAfter.get(step);
      const isAstray = hasReplayed || (hasCompacted && afterCompaction > step);
      if (earlier !== undefined && part === Part.prompt && !isAstray)
        tree.forks.push({ earlier, later: line });
      promptAfter.set(step, line);
    }
    const isStep = part !== Part.passive && part !== Part.compaction;
    if (isStep && hasCompacted) afterCompaction = line;
    hasCompacted = part === Part.compaction || (hasCompacted && !isStep);
    hasReplayed &&= !isStep;
    add(parent, part, isStep ? line : step);
  };
  await visitLines(file, visit, onProgress);
  return tree;
}

/** Marks the first line of each branch that was taken back. */
function findRewinds({ parents, parts, forks }: Tree): Uint8Array {
  const rewound = new Uint8Array(parents.length);
  if (forks.length === 0) return rewound;
  // For each line, the last one of its whole branch in which someone spoke.
  const lastSpeech = Int32Array.from(parts, (part, line) =>
    part === Part.reply || part === Part.prompt ? line : 0,
  );
  for (let line = parents.length - 1; line >= 0; line--) {
    const parent = parents[line] as number;
    if (parent < 0) continue;
    lastSpeech[parent] = Math.max(lastSpeech[parent] as number, lastSpeech[line] as number);
  }
  for (const { earlier, later } of forks) {
    if ((lastSpeech[earlier] as number) < later) rewound[earlier] = 1;
  }
  return rewound;
}

export interface LiveBranch {
  /** For each line, 1 if it is no part of the conversation as it now stands. */
  dead: Uint8Array;
  turnsLeftOut: number;
}

export async function findLiveBranch(
  file: Transcript,
  onProgress: (share: number) => void,
): Promise<LiveBranch> {
  const tree = await readTree(file, onProgress);
  const dead = findRewinds(tree);
  let turnsLeftOut = 0;
  let lastFate = 0;
  tree.parents.forEach((parent, line) => {
    // Older versions write a subagent's records inline. They share the fate of the turn around them.
    if (parent === unlinked || parent === repeated) dead[line] = parent === repeated ? 1 : lastFate;
    else {
      lastFate = dead[line] || (dead[parent] ?? 0);
      dead[line] = lastFate;
      if (lastFate && tree.parts[line] === Part.prompt) turnsLeftOut++;
    }
  });
  return { dead, turnsLeftOut };
}
