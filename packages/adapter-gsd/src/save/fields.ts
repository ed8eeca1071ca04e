import type { Handoff, RedactedHandoff } from "@baton-handoff/core";
import type { SaveRequest } from "@baton-handoff/core/internal/adapter";
import { fitHandoff } from "@baton-handoff/core/internal/capture";
import { textOfRole } from "@baton-handoff/core/internal/model";
import { BatonError, countOf, oneLine } from "@baton-handoff/core/internal/system";
import { findProject, inspectTree, type WorkingTree } from "@baton-handoff/core/internal/workspace";
import { redactHandoff } from "@baton-handoff/core/redaction";
import { withoutLocalPaths } from "../convert.js";
import { type CheckpointText, codec } from "../format/checkpoint.js";
import { listSome } from "../unit.js";

/** Characters: 50 lines of 80. */
const screenful = 4000;

const sizeOf = (text: CheckpointText): number => Object.values(text).join("").length;

/** The new row has a unit and a kind of its own, which an earlier row's must not override. */
function withoutUnit({ extra, ...handoff }: Handoff): Handoff {
  const { gsd_unit: _unit, gsd_kind: _kind, ...others } = extra ?? {};
  return { ...handoff, extra: others };
}

function withUncommitted(handoff: Handoff, { git, changes }: WorkingTree): RedactedHandoff {
  const listed = textOfRole(handoff, "files");
  const paths = (git ? changes : [])
    .map(({ path }) => oneLine(path))
    .filter((path) => !path.startsWith(".gsd") && !listed.includes(path));
  const text = `Uncommitted: ${listSome(paths, 20)}.`;
  const added = paths.length > 0 ? [{ role: "files" as const, heading: "Files changed", text }] : [];
  return redactHandoff({ ...handoff, sections: [...handoff.sections, ...added] }).handoff;
}

export async function composeFields(
  request: SaveRequest,
): Promise<{ fields: CheckpointText; warnings: string[] }> {
  const { id, handoff, env } = request;
  if (!textOfRole(handoff, "next").trim()) {
    const message = `GSD needs a next action, and ${id} has none. Add a "## Next action" section to a copy from \`baton show ${id}\`, and pass that.`;
    throw new BatonError("invalid-document", message);
  }
  const tree = await inspectTree(await findProject(request), request);
  const portable = withoutUnit(withoutLocalPaths(handoff, { root: tree.root, env }));
  const fitted = fitHandoff(redactHandoff(portable).handoff, {
    budget: screenful,
    measure: (candidate) => sizeOf(codec.render(withUncommitted(candidate, tree))),
    keep: ["goal", "user", "constraints", "next"],
  });
  const fields = codec.render(withUncommitted(fitted.handoff, tree));
  const size = sizeOf(fields);
  const warnings = [
    ...(fitted.cut
      ? [`The checkpoint was cut to fit one screen. \`baton show ${id}\` prints all of it.`]
      : []),
    ...(size > screenful
      ? [
          `At ${countOf(size, "character")} it is over a screenful: the goal, the user's words, the constraints and the next action are never cut.`,
        ]
      : []),
  ];
  return { fields, warnings };
}
