// What Baton's own operations, hooks and the two largest readers need beyond the public kit.
export { sectionEvents } from "../patch.js";
export { addFacts } from "../recorder.js";
export * from "./damage.js";
export * from "./file.js";
export * from "./id-index.js";
export * from "./listing.js";
export * from "./marks.js";
export * from "./reading.js";
export * from "./reset-time.js";
export * from "./tail.js";
