import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  // Packages import each other's source, so only the tests that run the CLI need a build.
  ssr: { resolve: { conditions: ["baton-source", "node"] } },
  test: {
    include: ["{packages,apps}/*/test/**/*.test.ts"],
    // The default leaves a core idle, and so does a test that waits for the disk or a child process.
    maxWorkers: availableParallelism() + 1,
    // Importing the packages afresh for each file would take a third of the run. So files share a process,
    // and a test must put back any global that it changes. `vi.mock` does not work here.
    isolate: false,
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
