export * from "./input.js";
export * from "./margin.js";
export * from "./phrases.js";
export * from "./terminal.js";
export * from "./time.js";
