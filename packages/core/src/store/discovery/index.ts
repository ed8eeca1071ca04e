export * from "./query.js";
export * from "./rank.js";
export * from "./scan.js";
export * from "./skim.js";
