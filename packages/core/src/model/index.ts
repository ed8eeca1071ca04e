export * from "./handoff.js";
export * from "./headings.js";
export * from "./marks.js";
