#!/usr/bin/env node
// The entry of `baton.mjs`.
import { createRequire } from "node:module";
import type * as Loader from "./load.js";

const require = createRequire(import.meta.url);
const { loadProgram }: typeof Loader = require("./load.cjs");
const { main } = loadProgram().exports;
// A command is over before V8's usual tuning pays off: it compiles most regular expressions twice, and
// inlines at length. Flags void the compile cache, so they come after it. They are tried on Node 20 only.
if (process.versions.node.startsWith("20.")) {
  require("node:v8").setFlagsFromString("--no-regexp-tier-up --no-turbo-inlining");
}
main(process.argv.slice(2));
