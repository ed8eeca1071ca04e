export * from "./emitter.js";
export * from "./file.js";
export * from "./json.js";
export * from "./listing.js";
export * from "./reading.js";
