export * from "./errors.js";
export * from "./files/index.js";
export * from "./paths.js";
export * from "./place.js";
export * from "./programs.js";
export * from "./text/index.js";
