import { defineConfig } from "vitest/config";

export default defineConfig({
  ssr: { resolve: { conditions: ["baton-source", "node"] } },
  test: {
    include: ["**/*.test.ts"],
    testTimeout: 400_000,
    hookTimeout: 120_000,
  },
});
