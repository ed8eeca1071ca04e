export * from "./ce.js";
export { type HandoffIndex, readIndex } from "./ce-index.js";
export { skimIndex } from "./ce-skim.js";
export * from "./json.js";
export * from "./plain-body.js";
