import { createHash } from "node:crypto";
import type { Receipt, SaveRequest } from "@baton-handoff/core/internal/adapter";
import { BatonError, messageOf } from "@baton-handoff/core/internal/system";
import * as z from "zod/mini";
import {
  type Checkpoint,
  isHead,
  knownSchemas,
  readState,
  type State,
  type Unit,
} from "../database/index.js";
import { type CheckpointText, textFields } from "../format/checkpoint.js";
import { type Project, requireGsdProject } from "../project.js";
import { splitUnit } from "../unit.js";
import { askActiveUnit, chooseUnit, warnAboutUnit } from "./choose-unit.js";
import { composeFields } from "./fields.js";
import { describeLaunch, readLaunchEntry, writeEntry } from "./launch-entry.js";
import { offerOlderFile } from "./older-file.js";
import { quoteServer, type Server, withServer } from "./server.js";

const saveTool = "gsd_checkpoint_save";
const savedSchema = z.object({
  checkpointId: z.string(),
  sequence: z.number(),
  stale: z.optional(z.boolean()),
});

interface PendingSave {
  request: SaveRequest;
  project: Project;
  state: State;
  kind: string;
  fields: CheckpointText;
}

function matches(checkpoint: Checkpoint, { kind, fields }: PendingSave): boolean {
  return checkpoint.kind === kind && textFields.every((name) => checkpoint[name] === fields[name].trim());
}

function adviseOn(refusal: string): string {
  if (refusal.includes("lifecycle row")) return "Or name another unit with --unit.";
  if (/stale view|idempotency conflict/.test(refusal))
    return "Another program wrote at the same time. Try again.";
  if (/gate|queue mode/i.test(refusal)) return "Answer or finish that in GSD, then try again.";
  if (/projectDir|checkout-unbound/.test(refusal)) return `The project may have moved. ${writeEntry}`;
  return "Run `/gsd doctor` in GSD, then try again.";
}

/** Rows are permanent, so when one cannot be read back, the message says that GSD may have saved it. */
async function readBack(checkpointId: string, pending: PendingSave): Promise<void> {
  const { project, request } = pending;
  const { checkpoints } = await readState(project, request.env).catch((cause: unknown) => {
    const message = `GSD reported the checkpoint saved, but it could not be read back. ${messageOf(cause)}`;
    throw new BatonError("host", message, { cause });
  });
  const row = checkpoints.find(({ id }) => id === checkpointId);
  if (row && matches(row, pending)) return;
  const message = `GSD reported the checkpoint saved, but ${project.database} does not hold it as sent. The server may belong to another checkout. ${writeEntry}`;
  throw new BatonError("host", message);
}

async function saveRow(server: Server, unit: Unit, pending: PendingSave): Promise<Receipt> {
  const { project, state, kind, fields } = pending;
  const head = state.checkpoints.find((checkpoint) => checkpoint.unit === unit.name && isHead(checkpoint));
  if (head && !head.staleBecause && matches(head, pending)) {
    return {
      message: `GSD already has this as ${kind} checkpoint ${head.sequence} for ${unit.name}.`,
      warnings: [],
    };
  }
  const input = { projectDir: project.workRoot, ...splitUnit(unit.name), kind, ...fields };
  // GSD saves once for each key. The key includes the newest checkpoint, so two racing saves make one row
  // but an earlier text can be saved again later.
  const key = createHash("sha256")
    .update(JSON.stringify([head?.id, input]))
    .digest("hex");
  const reply = await server.call(saveTool, input, `baton-${key}`);
  const saved = savedSchema.safeParse(reply.data).data;
  if (reply.failed || !saved) {
    const reason = quoteServer(reply.text).replace(/^Error saving checkpoint: |\.$/g, "");
    throw new BatonError("host", `GSD refused the checkpoint: ${reason}. ${adviseOn(reason)}`);
  }
  await readBack(saved.checkpointId, pending);
  return {
    message: `Saved ${kind} checkpoint ${saved.sequence} for ${unit.name} in GSD, and read it back as gsd:${unit.name}.`,
    warnings: saved.stale
      ? ["GSD has not rendered its CONTINUE.md yet. It resumes from the row, not that file."]
      : [],
  };
}

async function deliver(server: Server, named: Unit | undefined, pending: PendingSave): Promise<Receipt> {
  const { request, project, state, fields } = pending;
  const hasTool = server.tools.has(saveTool);
  if (!hasTool && state.schema >= knownSchemas.newest && !server.tools.has("gsd_plan_slice")) {
    throw new BatonError("host", `GSD's server was started without its workflow tools. ${writeEntry}`);
  }
  const unit = named ?? (await askActiveUnit(server, project, state));
  const receipt = hasTool
    ? await saveRow(server, unit, pending)
    : await offerOlderFile(request, project, state, unit, fields);
  return { ...receipt, warnings: [...receipt.warnings, ...(hasTool ? warnAboutUnit(unit, state) : [])] };
}

export async function saveCheckpoint(request: SaveRequest): Promise<Receipt> {
  const { options, cwd, env } = request;
  const kind = options.kind ?? "handoff";
  if (kind !== "handoff" && kind !== "pause") throw new BatonError("usage", "--kind is pause or handoff.");
  const project = requireGsdProject(cwd);
  const state = await readState(project, env);
  const named = options.unit === undefined ? undefined : chooseUnit(options.unit, state);
  const { fields, warnings } = await composeFields(request);

  const entry = await readLaunchEntry(project, env);
  const launch = `GSD's server, as ${entry.origin} gives it:\n${describeLaunch(entry)}`;
  if (!(await request.confirm(`Saving a checkpoint starts ${launch}\nRun it?`))) {
    throw new BatonError(
      "declined",
      `Did not start ${launch}\nIf you trust that command, run this again with --yes.`,
    );
  }
  const receipt = await withServer(entry, env, (server) =>
    deliver(server, named, { request, project, state, kind, fields }),
  );
  return { ...receipt, warnings: [...state.warnings, ...warnings, ...receipt.warnings] };
}
