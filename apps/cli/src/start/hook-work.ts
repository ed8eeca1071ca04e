// The entry of `hook-work.cjs`, by which a hook reaches the program.

import { loadProgram } from "./load.js";
import type * as Program from "./program.js";

export const createWork: typeof Program.createWork = loadProgram().exports.createWork;
