#!/usr/bin/env node
// The entry of `baton.cjs`, the installed command. Node starts CommonJS sooner than it does a module.
import { loadProgram } from "./load.js";

loadProgram().exports.main(process.argv.slice(2));
