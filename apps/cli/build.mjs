import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { bundledNotices } from "./notices.mjs";

const dist = join(import.meta.dirname, "dist");
const common = {
  absWorkingDir: import.meta.dirname,
  bundle: true,
  metafile: true,
  // `node build.mjs --readable` keeps the names, for a profiler.
  minify: !process.argv.includes("--readable"),
  platform: "node",
  target: "node20",
  conditions: ["baton-source"],
  format: "cjs",
  outdir: dist,
  outExtension: { ".js": ".cjs" },
};

/** Leaves a module out of a bundle, as it is built into a file of its own. */
function apart(name) {
  const filter = new RegExp(`/${name}\\.js$`);
  return {
    name,
    setup: ({ onResolve }) => onResolve({ filter }, () => ({ path: `./${name}.cjs`, external: true })),
  };
}

/** Large libraries that few commands use. Even unevaluated, they would slow the start of every other. */
const rareLibraries =
  /^(@modelcontextprotocol|@clack|ws|node-html-markdown|node-sqlite3-wasm|proper-lockfile|xmlbuilder|import-meta-resolve)(?:\/|$)/;

/** The files that the program imports from each of them. */
const libraryFiles = new Map();

const librariesApart = {
  name: "libraries",
  setup: ({ onResolve, resolve }) =>
    onResolve({ filter: rareLibraries }, async ({ path, kind, resolveDir, pluginData }) => {
      if (pluginData) return undefined;
      const name = rareLibraries.exec(path)[1].replace("@", "");
      const file = await resolve(path, { kind, resolveDir, pluginData: true });
      libraryFiles.set(name, [...(libraryFiles.get(name) ?? []), file.path]);
      return { path: `./libraries/${name}.cjs`, external: true };
    }),
};

function buildLibrary([name, files]) {
  const contents = files
    .sort()
    .map((file) => `export * from ${JSON.stringify(file)};`)
    .join("");
  const outfile = join(dist, "libraries", `${name}.cjs`);
  return build({ ...common, stdin: { contents, resolveDir: dist }, outdir: undefined, outfile });
}

/** markdown-it's helpers import these, but its block parser, the only part in use, never calls them. */
const unusedLibraries = {
  name: "unused",
  setup: ({ onResolve }) =>
    onResolve({ filter: /^(?:entities|mdurl|uc\.micro)$/ }, () => ({ external: true, sideEffects: false })),
};

/** Core's index files import libraries that a hook never calls. Left in, each would be loaded on every tool call. */
const noLibraries = {
  name: "no-libraries",
  setup: ({ onResolve }) =>
    onResolve({ filter: /^[@a-z]/ }, ({ path, kind }) =>
      kind === "entry-point" || path.startsWith("@baton-handoff/")
        ? undefined
        : { external: true, sideEffects: false },
    ),
};

/** Makes the compile cache that src/start/load.ts reads. */
function warmUp() {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "baton-build-")));
  const cwd = join(home, "shop");
  const { PATH, SystemRoot } = process.env;
  const env = { PATH, SystemRoot, HOME: home, USERPROFILE: home, TMPDIR: home, BATON_SYSTEM_TMP: home };
  try {
    mkdirSync(cwd);
    execFileSync(process.execPath, [join(import.meta.dirname, "warm-up.mjs")], { cwd, env, stdio: "pipe" });
  } finally {
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
}

rmSync(dist, { recursive: true, force: true });

const bundles = await Promise.all([
  // One script. A module behind `import()` is evaluated only when it is asked for.
  build({
    ...common,
    entryPoints: ["src/start/program.ts"],
    supported: { "dynamic-import": false, "template-literal": false },
    banner: { js: '(function(module,require,__filename,__dirname){"use strict";' },
    footer: { js: "})" },
    define: { "import.meta.url": "undefined" },
    plugins: [apart("import-module"), librariesApart, unusedLibraries],
  }),
  build({
    ...common,
    entryPoints: { baton: "src/start/module.ts" },
    format: "esm",
    outExtension: { ".js": ".mjs" },
  }),
  build({
    ...common,
    entryPoints: ["load", "hook-work", "import-module"].map((name) => `src/start/${name}.ts`),
  }),
  build({ ...common, entryPoints: ["src/start/baton.ts"], target: "node8", plugins: [apart("load")] }),
  // Hooks run on every prompt and tool call, and one small CommonJS file starts fastest.
  build({
    ...common,
    entryPoints: ["src/hook.ts"],
    supported: { "dynamic-import": false },
    plugins: [apart("hook-work"), noLibraries],
  }),
]);
const libraries = await Promise.all([...libraryFiles].map(buildLibrary));
writeFileSync(join(dist, "THIRD-PARTY-NOTICES.txt"), bundledNotices([...bundles, ...libraries]));

// ASCII loads several times faster than UTF-8. With templates lowered to strings, esbuild leaves other
// characters only in regular expressions, where an escape means the same.
const program = join(dist, "program.cjs");
const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
writeFileSync(program, readFileSync(program, "utf8").replace(/[\u0080-\uffff]/g, escaped));

// The SQLite library reads its WebAssembly from beside itself.
const core = createRequire(new URL("../../packages/core/package.json", import.meta.url));
const wasm = "node-sqlite3-wasm.wasm";
cpSync(core.resolve(`node-sqlite3-wasm/dist/${wasm}`), join(dist, "libraries", wasm));

// `baton conformance` reads these from beside the entry point.
cpSync(new URL("../../fixtures", import.meta.url), join(dist, "fixtures"), { recursive: true });

warmUp();
