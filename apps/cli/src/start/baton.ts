#!/usr/bin/env node
// The entry of `baton.cjs`, the installed command. Node starts CommonJS sooner than it does a module.
// It is built for a very old Node, which has to get as far as the message.
import type * as Loader from "./load.js";

const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
if (major > 20 || (major === 20 && minor >= 12)) {
  (require("./load.js") as typeof Loader).loadProgram().exports.main(process.argv.slice(2));
} else {
  console.error(`baton: this needs Node 20.12 or later, and ${process.execPath} is ${process.version}.`);
  process.exitCode = 2;
}
