export * from "./connect.js";
export { quoteCodex, Refusal } from "./errors.js";
export * from "./threads.js";
