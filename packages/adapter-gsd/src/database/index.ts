import { basename } from "node:path";
import { BatonError, type Env, fileError, messageOf, systemCode } from "@baton-handoff/core/internal/system";
import * as z from "zod/mini";
import { $ZodError } from "zod/v4/core";
import type { Project } from "../project.js";
import { type Checkpoint, selectCheckpoints } from "./checkpoints.js";
import { type Query, readDatabase } from "./sqlite.js";
import { findActiveUnit, selectUnits, type Unit } from "./units.js";

export { type Checkpoint, isHead } from "./checkpoints.js";
export { findUnit, isOpen, type Unit } from "./units.js";

/** What Baton needs of a project's database, read at one moment. */
export interface State {
  schema: number;
  units: Unit[];
  /** The unit in flight. */
  active: Unit | undefined;
  /** Newest first. */
  checkpoints: Checkpoint[];
  warnings: string[];
}

/** `oldest` is GSD 1.16.1's. `newest` is that of the first code with `gsd_checkpoint_save`. */
export const knownSchemas = { oldest: 48, newest: 51 } as const;

function selectSchema(query: Query): number {
  return (
    z.array(z.object({ user_version: z.number() })).parse(query("PRAGMA user_version"))[0]?.user_version ?? 0
  );
}

/** Tables that are not as expected, in a file that SQLite itself can read. */
function layoutError(path: string, schema: number, cause: unknown): BatonError {
  if (schema > knownSchemas.newest) {
    const message = `${path} is from a newer GSD (schema ${schema}), whose tables this Baton cannot read. Update Baton, or give it the unit's CONTINUE.md instead.`;
    return new BatonError("unsupported-version", message, { cause });
  }
  if (schema > 0 && schema < knownSchemas.oldest) {
    const message = `${path} is from a GSD before 1.16.1 (schema ${schema}). Update GSD and start it once in this project.`;
    return new BatonError("unsupported-version", message, { cause });
  }
  return damageError(path, "GSD's tables are missing or altered", cause);
}

function damageError(path: string, detail: string, cause: unknown): BatonError {
  const message = `${path} is damaged (${detail}). Run \`/gsd doctor\` in GSD, or restore the file from a backup.`;
  return new BatonError("unreadable", message, { cause });
}

function explain(path: string, cause: unknown): BatonError {
  const message = messageOf(cause);
  if (cause instanceof BatonError) return cause;
  if (/is locked/.test(message)) {
    const advice =
      "Try again when GSD has finished writing. If GSD crashed, start it once so that it recovers the file";
    return new BatonError("unreadable", `${path} is locked by another program. ${advice}.`, { cause });
  }
  if (/malformed|not a database/.test(message)) return damageError(path, "SQLite cannot read it", cause);
  if (systemCode(cause) && !(cause instanceof Error && "path" in cause && cause.path !== path)) {
    return fileError("read", path, cause);
  }
  const advice = "Baton reads a copy of it, so check that the temp directory is writable";
  return new BatonError("unreadable", `Cannot read ${path} (${message}). ${advice}.`, { cause });
}

export async function readState({ root, workRoot, database }: Project, env: Env): Promise<State> {
  const read = (query: Query): State => {
    const schema = selectSchema(query);
    try {
      const units = selectUnits(query);
      const active = findActiveUnit(units, workRoot === root ? undefined : basename(workRoot));
      const newer = `${database} is from a newer GSD (schema ${schema}) than this Baton knows. Update Baton if a checkpoint looks wrong.`;
      const warnings = schema > knownSchemas.newest ? [newer] : [];
      return { schema, units, active, checkpoints: selectCheckpoints(query), warnings };
    } catch (cause) {
      const unexpected = cause instanceof $ZodError || /no such|cannot join/.test(messageOf(cause));
      throw unexpected ? layoutError(database, schema, cause) : cause;
    }
  };
  try {
    return await readDatabase(database, env, read);
  } catch (cause) {
    throw explain(database, cause);
  }
}
