export * from "./ce.js";
export { type HandoffIndex, readIndex } from "./ce-index.js";
export * from "./json.js";
export * from "./plain-body.js";
