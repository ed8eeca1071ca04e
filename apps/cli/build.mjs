import { rmSync } from "node:fs";
import { build } from "esbuild";

const common = {
  absWorkingDir: import.meta.dirname,
  bundle: true,
  minify: true,
  platform: "node",
  target: "node20",
  conditions: ["baton-source"],
  outdir: "dist",
};

rmSync(new URL("dist", import.meta.url), { recursive: true, force: true });

// Each `import()` becomes a chunk, so a command loads only what it uses.
await build({
  ...common,
  entryPoints: { baton: "src/main.ts" },
  format: "esm",
  splitting: true,
  chunkNames: "chunks/[name]-[hash]",
  outExtension: { ".js": ".mjs" },
  // Bundled CommonJS libraries call `require`.
  banner: { js: 'import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);' },
});
