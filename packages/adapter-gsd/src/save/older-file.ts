// GSD 1.16.1 has no checkpoint tool. Its task prompt resumes from the slice's CONTINUE file, in one shape only.

import { existsSync } from "node:fs";
import { mkdir, readFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import type { Receipt, SaveRequest } from "@baton-handoff/core/internal/adapter";
import {
  BatonError,
  createFile,
  fileError,
  numberedNames,
  pathWithin,
  replaceFile,
} from "@baton-handoff/core/internal/system";
import { findUnit, type State, type Unit } from "../database/index.js";
import type { CheckpointText } from "../format/checkpoint.js";
import type { Project } from "../project.js";
import { splitUnit } from "../unit.js";

const older = "This GSD has no gsd_checkpoint_save tool (1.16.1 and earlier have none)";

/** While a milestone has a worktree, GSD reads its files there. */
function filesDirectory({ root, workRoot, database }: Project, milestoneId: string): string {
  const worktrees =
    workRoot === root
      ? [join(root, ".gsd-worktrees", milestoneId), join(dirname(database), "worktrees", milestoneId)]
      : [workRoot];
  const worktree = worktrees.find((directory) => existsSync(join(directory, ".git")));
  return join(worktree ?? root, ".gsd");
}

/** Beside the slice's plan, and named like it, in either of GSD's layouts. */
function findPath(project: Project, { units }: State, unit: Unit): string {
  const { milestoneId, sliceId } = splitUnit(unit.name);
  const plan = findUnit(units, `${milestoneId}/${sliceId}`)?.plan;
  const directory = filesDirectory(project, milestoneId);
  const path = plan?.endsWith("PLAN.md") && resolve(directory, plan.replace(/PLAN\.md$/, "CONTINUE.md"));
  if (path && pathWithin(directory, path)) return path;
  const fix = "Plan the slice in GSD and name one of its tasks with --unit, or update GSD.";
  throw new BatonError(
    "not-found",
    `${older}, and resumes only a planned slice, which ${unit.name} is not. ${fix}`,
  );
}

/** `## Context` never reaches the prompt, so the evidence goes with the completed work. */
function render(unit: Unit, { confirmedContext, unresolved, evidence, nextAction }: CheckpointText): string {
  const { milestoneId, sliceId, taskId } = splitUnit(unit.name);
  const keys = {
    milestone: milestoneId,
    slice: sliceId,
    task: taskId,
    status: "interrupted",
    saved_at: new Date().toISOString(),
  };
  const labelled = /^(?:$|\*\*[^*\n]+:\*\*)/.test(evidence) ? evidence : `**Verified:**\n${evidence}`;
  const sections = {
    "Completed Work": [confirmedContext, labelled].filter(Boolean).join("\n\n"),
    "Remaining Work": unresolved,
    "Next Action": nextAction,
  };
  // GSD ends a section at any such line, even in a code block.
  const indentHeadings = (text: string): string => text.replace(/^#{1,2}\s/gm, " $&");
  const frontmatter = Object.entries(keys).flatMap(([key, value]) => (value ? `${key}: ${value}\n` : []));
  const body = Object.entries(sections).flatMap(([heading, text]) =>
    text ? `\n## ${heading}\n${indentHeadings(text)}\n` : [],
  );
  return `---\n${frontmatter.join("")}---\n${body.join("")}`;
}

export async function offerOlderFile(
  { confirm }: SaveRequest,
  project: Project,
  state: State,
  unit: Unit,
  fields: CheckpointText,
): Promise<Receipt> {
  const path = findPath(project, state, unit);
  const replacing = existsSync(path);
  if (!(await confirm(`${older}. It resumes from ${path}.\n${replacing ? "Replace" : "Write"} that file?`))) {
    throw new BatonError(
      "declined",
      `${older}, and ${path} was not written. Update GSD, or agree to the file.`,
    );
  }
  try {
    await mkdir(dirname(path), { recursive: true });
    const backup =
      replacing &&
      (await createFile(dirname(path), numberedNames(basename(path), ".bak"), await readFile(path)));
    await replaceFile(path, render(unit, fields));
    const warnings = backup ? [`The file that was there is now ${backup}.`] : [];
    return {
      message: `${older}, so the handoff is in the file that it resumes from: ${path}`,
      path,
      warnings,
    };
  } catch (cause) {
    throw fileError("write", path, cause);
  }
}
