export { type ColdReadOptions, coldRead, isThin } from "./cold-read.js";
export { type LocalPlaces, labelLocalPaths } from "./local-paths.js";
export { missingReferences } from "./references.js";
