export * from "./input.js";
export * from "./margin.js";
export { compiled } from "./patterns.js";
export * from "./phrases.js";
export * from "./terminal.js";
export * from "./time.js";
