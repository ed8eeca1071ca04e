#!/usr/bin/env node
// The entry of `baton.mjs`, the name by which plugins and their permission rules know the command.
import { createRequire } from "node:module";

createRequire(import.meta.url)("./baton.cjs");
