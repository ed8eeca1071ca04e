export * from "./frontmatter.js";
export * from "./json.js";
export * from "./outline.js";
export * from "./yaml.js";
