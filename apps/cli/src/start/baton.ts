#!/usr/bin/env node
// The entry of `baton.cjs`, the installed command. Node starts CommonJS sooner than it does a module.
import { setFlagsFromString } from "node:v8";
import { loadProgram } from "./load.js";

const { main } = loadProgram().exports;
// A command is over before V8's usual tuning pays off: it compiles most regular expressions twice, and
// optimises early and at length. Flags void the compile cache, so they come after it.
if (process.versions.node.startsWith("20.")) {
  setFlagsFromString("--no-regexp-tier-up --no-turbo-inlining --interrupt-budget=600000");
}
main(process.argv.slice(2));
