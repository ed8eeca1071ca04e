import { accessSync, constants } from "node:fs";
import { dirname } from "node:path";
import {
  BatonError,
  fileError,
  makeDirectory,
  realPath,
  replaceFile,
  systemCode,
} from "@baton-handoff/core/internal/system";

/** The lock of a killed process goes stale before the retries run out. */
const patience = { stale: 10_000, retries: { retries: 300, factor: 1, minTimeout: 40, randomize: true } };

/** Replaces a private file with what `change` gives, while no other process does. `change` reads the file itself. */
export async function changeFile(path: string, change: () => string | Promise<string>): Promise<void> {
  const { lock } = await import("proper-lockfile");
  let release: (() => Promise<void>) | undefined;
  try {
    makeDirectory(dirname(path), 0o700);
    const target = realPath(path);
    // Otherwise a read-only directory would be retried for as long as a held lock.
    accessSync(dirname(target), constants.W_OK);
    release = await lock(target, { ...patience, realpath: false, onCompromised: () => {} });
    await replaceFile(target, await change());
  } catch (cause) {
    if (systemCode(cause) !== "ELOCKED") throw fileError("write", path, cause);
    throw new BatonError("unwritable", `Another process is changing ${path}. Try again.`, { cause });
  } finally {
    await release?.().catch(() => {});
  }
}
