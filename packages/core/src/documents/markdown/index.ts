export * from "./fences.js";
export * from "./frontmatter.js";
export * from "./json.js";
export * from "./outline.js";
export * from "./size.js";
export * from "./time.js";
export * from "./yaml.js";
