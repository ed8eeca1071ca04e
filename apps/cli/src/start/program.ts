// The entry of `program.cjs`: everything but the hooks' quick half.
export { createWork } from "../hook-work.js";
export { main } from "../main.js";
