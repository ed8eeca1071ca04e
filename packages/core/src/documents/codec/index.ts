export type * from "./layout.js";
export { createMarkdownCodec } from "./markdown-codec.js";
export type { Metadata } from "./metadata.js";
export { createRecordCodec } from "./record-codec.js";
export { collectFindings } from "./validation.js";
