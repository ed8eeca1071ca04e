#!/usr/bin/env node
// The entry of `baton.mjs`.
import { createRequire } from "node:module";
import type * as Loader from "./load.js";

const { loadProgram }: typeof Loader = createRequire(import.meta.url)("./load.cjs");
loadProgram().exports.main(process.argv.slice(2));
