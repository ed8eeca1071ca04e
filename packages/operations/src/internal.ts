// What the CLI, its hook and the MCP server share. Not a public export: it may change in any release.

export { withProfiles } from "./accounts/list.js";
export { serverOperationsOf } from "./create-baton.js";
export { createLifecycleWork } from "./lifecycle/work.js";
export { describeVerification } from "./pass/quote.js";
export { describeLimit } from "./pass/successors.js";
export { describeApplied } from "./saving/apply-patch.js";
export { describeSession } from "./sessions/describe.js";
export { locateModule } from "./settings/locate-module.js";
