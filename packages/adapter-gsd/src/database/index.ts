import { basename } from "node:path";
import { BatonError, type Env } from "@baton-handoff/core/internal/system";
import { asNumber, type Query, readDatabase } from "@baton-handoff/core/kit";
import { $ZodError } from "zod/v4/core";
import type { Project } from "../project.js";
import { type Checkpoint, selectCheckpoints } from "./checkpoints.js";
import { findActiveUnit, selectUnits, type Unit } from "./units.js";

export { type Checkpoint, isHead } from "./checkpoints.js";
export { findUnit, isOpen, type Unit } from "./units.js";

/** What Baton needs of a project's database. */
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

const repair = "Run `/gsd doctor` in GSD, or restore the file from a backup.";

/** Before schema 46, the version was only in a table. */
function selectSchema(query: Query): number {
  const version = asNumber(query("PRAGMA user_version")[0]?.user_version);
  if (version) return version;
  if (query("SELECT 1 FROM sqlite_schema WHERE name = ?", "schema_version").length === 0) return 0;
  return asNumber(query("SELECT max(version) AS version FROM schema_version")[0]?.version) ?? 0;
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
  const message = `${path} is damaged (GSD's tables are missing or altered). ${repair}`;
  return new BatonError("unreadable", message, { cause });
}

export function readState({ root, workRoot, database }: Project, env: Env): Promise<State> {
  return readDatabase(database, { env, repair }, (query) => {
    const schema = selectSchema(query);
    try {
      const units = selectUnits(query);
      const active = findActiveUnit(units, workRoot === root ? undefined : basename(workRoot));
      const newer = `${database} is from a newer GSD (schema ${schema}) than this Baton knows. Update Baton if a checkpoint looks wrong.`;
      const warnings = schema > knownSchemas.newest ? [newer] : [];
      return { schema, units, active, checkpoints: selectCheckpoints(query), warnings };
    } catch (cause) {
      const otherTables = cause instanceof BatonError && cause.code === "unsupported-version";
      throw otherTables || cause instanceof $ZodError ? layoutError(database, schema, cause) : cause;
    }
  });
}
