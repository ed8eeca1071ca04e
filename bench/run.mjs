// Node 20 cannot run TypeScript, so the benchmark is bundled first.
import { build } from "esbuild";

await build({
  absWorkingDir: import.meta.dirname,
  entryPoints: ["src/main.ts"],
  outfile: "dist/main.js",
  bundle: true,
  platform: "node",
  format: "esm",
});
await import("./dist/main.js");
