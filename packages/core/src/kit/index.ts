export * from "./emitter.js";
export * from "./file.js";
export * from "./json.js";
export * from "./launcher.js";
export * from "./listing.js";
export * from "./payload.js";
export * from "./reading.js";
export * from "./tail.js";
