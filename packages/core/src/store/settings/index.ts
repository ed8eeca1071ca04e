export * from "./file.js";
export * from "./schema.js";
