export * from "./processes.js";
export * from "./server.js";
export * from "./shop.js";
export * from "./terminal.js";
export * from "./user.js";
export * from "./wait.js";
