export * from "./property.js";
export * from "./scratch.js";
