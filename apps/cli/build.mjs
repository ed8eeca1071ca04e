import { cpSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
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
  entryPoints: { baton: "src/main.ts", "hook-work": "src/hook-work.ts" },
  format: "esm",
  splitting: true,
  chunkNames: "chunks/[name]-[hash]",
  outExtension: { ".js": ".mjs" },
  // Bundled CommonJS libraries call `require`.
  banner: { js: 'import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);' },
  define: { __dirname: "import.meta.dirname", __filename: "import.meta.filename" },
});

// The SQLite library reads its WebAssembly from beside the chunk that holds it.
const gsdAdapter = createRequire(new URL("../../packages/adapter-gsd/package.json", import.meta.url));
const wasm = "node-sqlite3-wasm.wasm";
cpSync(gsdAdapter.resolve(`node-sqlite3-wasm/dist/${wasm}`), new URL(`dist/chunks/${wasm}`, import.meta.url));

// `baton conformance` reads these from beside the entry point.
cpSync(new URL("../../fixtures", import.meta.url), new URL("dist/fixtures", import.meta.url), {
  recursive: true,
});

// Hooks run on every prompt and tool call. One small CommonJS file starts fastest, and reaches
// the rest through hook-work.mjs.
await build({
  ...common,
  entryPoints: { hook: "src/hook.ts" },
  format: "cjs",
  outExtension: { ".js": ".cjs" },
  plugins: [
    {
      name: "hook-work",
      setup: ({ onResolve }) =>
        onResolve({ filter: /\/hook-work\.js$/ }, () => ({ path: "./hook-work.mjs", external: true })),
    },
  ],
});
