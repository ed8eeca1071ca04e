// These are imported by path, as every package's tests depend on this package.
import { dirname } from "node:path";
import { adapters } from "../../../apps/cli/src/adapters.js";
import { createBaton } from "../../../packages/operations/src/index.js";
import { builtCli, type Scratch } from "./scratch.js";

type Options = Partial<Parameters<typeof createBaton>[0]>;

/** Baton in the test's own process, as this user and with every built-in host. */
export function libraryFor(user: Pick<Scratch, "cwd" | "env">, options: Options = {}) {
  return createBaton({
    adapters,
    cwd: user.cwd,
    runtime: { directory: dirname(builtCli), version: "0.0.0" },
    ...options,
    env: { ...user.env, ...options.env },
  });
}
