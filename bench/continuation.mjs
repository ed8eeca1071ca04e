// Node 20 cannot run TypeScript, so the benchmark is bundled first.
import { build } from "esbuild";

await build({
  absWorkingDir: import.meta.dirname,
  entryPoints: ["src/continuation/main.ts"],
  outfile: "dist/continuation.cjs",
  bundle: true,
  platform: "node",
  conditions: ["baton-source"],
  logLevel: "error",
});
await import("./dist/continuation.cjs");
