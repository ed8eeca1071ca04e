// The entry of `load.cjs`. Compiling the program would take longer than most commands do, and Node 20 has
// no compile cache of its own, so the build leaves V8's beside the program.
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import type * as Program from "./program.js";

const programPath = join(__dirname, "program.cjs");

/** A cache serves only the V8 that made it. The file holds a checksum, then V8's data. */
const cachePath = join(__dirname, `program-${process.versions.v8}-${process.arch}.cache`);
const checksumBytes = 20;

function checksumOf(source: Buffer, data: Buffer): Buffer {
  return createHash("sha1").update(source).update(data).digest();
}

/** V8 checks only lengths: it aborts on damaged data, and runs the old code of a program that was edited. */
function readCache(source: Buffer): Buffer | undefined {
  if (!existsSync(cachePath)) return undefined;
  const file = readFileSync(cachePath);
  const data = file.subarray(checksumBytes);
  return checksumOf(source, data).equals(file.subarray(0, checksumBytes)) ? data : undefined;
}

/** `saveCache` keeps all that V8 has compiled by the time it is called. */
export function loadProgram(): { exports: typeof Program; saveCache(): void } {
  const source = readFileSync(programPath);
  // The build escapes everything outside ASCII, and wraps the program in a function.
  const script = new Script(source.toString("latin1"), {
    filename: programPath,
    cachedData: readCache(source),
  });
  const program = { exports: {} as typeof Program };
  script.runInThisContext()(program, require, programPath, __dirname);
  const saveCache = (): void => {
    const data = script.createCachedData();
    writeFileSync(cachePath, Buffer.concat([checksumOf(source, data), data]));
  };
  return { exports: program.exports, saveCache };
}
