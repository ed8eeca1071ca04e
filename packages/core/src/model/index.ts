export * from "./handoff.js";
export * from "./headings.js";
