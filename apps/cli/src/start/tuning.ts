// V8's flags differ between versions, and these were measured on Node 20.
import { setFlagsFromString } from "node:v8";

const isNode20 = process.versions.node.startsWith("20.");
let isLongRun = false;

/**
 * Most commands are over before V8's defaults pay off: it compiles regular expressions twice, and
 * optimises early. A changed flag voids the compile cache, so call this once the program is loaded.
 */
export function tuneForShortRun(): void {
  if (isNode20) setFlagsFromString("--no-regexp-tier-up --interrupt-budget=600000");
}

/** Gives the optimiser its default back. */
export function tuneForLongRun(): void {
  if (isNode20 && !isLongRun) setFlagsFromString("--interrupt-budget=67584");
  isLongRun = true;
}
