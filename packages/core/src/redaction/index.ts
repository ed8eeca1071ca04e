export * from "./public.js";
export { measureAs } from "./redact-handoff.js";
export { findJoinedTokens } from "./rules/tokens.js";
export { safeLine } from "./safe-line.js";
