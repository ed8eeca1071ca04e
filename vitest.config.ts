import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  // Packages import each other's source, so only the tests that run the CLI need a build.
  ssr: { resolve: { conditions: ["baton-source", "node"] } },
  test: {
    include: ["{packages,apps}/*/test/**/*.test.ts"],
    // The default leaves one core idle, which is half of a small CI machine.
    maxWorkers: availableParallelism(),
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
