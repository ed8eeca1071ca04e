export { shortHash } from "./git.js";
export { hashOf } from "./hashing.js";
export * from "./history.js";
export * from "./inspect.js";
export * from "./patch.js";
export * from "./project.js";
export type * from "./tree.js";
export * from "./verify.js";
