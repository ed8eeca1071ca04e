export * from "./errors.js";
export * from "./place.js";
