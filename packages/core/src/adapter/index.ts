export * from "./adapter.js";
export type * from "./deliver.js";
export type * from "./discovery.js";
export type * from "./format.js";
export type * from "./hooks.js";
export type * from "./install.js";
export type * from "./sessions.js";
export * from "./threads.js";
