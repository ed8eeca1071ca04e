// The entry of `load.cjs`. Compiling the program would take longer than most commands do, and Node 20 has
// no compile cache of its own, so the build leaves V8's beside the program.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import type * as Program from "./program.js";

const programPath = join(__dirname, "program.cjs");

/** A cache serves only the V8 that made it. */
export const cachePath: string = join(__dirname, `program-${process.versions.v8}-${process.arch}.cache`);

export function loadProgram(): { exports: typeof Program; script: Script } {
  const cachedData = existsSync(cachePath) ? readFileSync(cachePath) : undefined;
  // The build escapes everything outside ASCII, and wraps the program in a function.
  const script = new Script(readFileSync(programPath, "latin1"), { filename: programPath, cachedData });
  const program = { exports: {} as typeof Program };
  script.runInThisContext()(program, require, programPath, __dirname);
  return { exports: program.exports, script };
}
