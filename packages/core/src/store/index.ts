export * from "./names.js";
export * from "./roots.js";
export * from "./state.js";
