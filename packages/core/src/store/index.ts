export * from "./accounts.js";
export * from "./names.js";
export * from "./pickups.js";
export * from "./roots.js";
export * from "./store.js";
