export * from "./public.js";
export { measureAs } from "./redact-handoff.js";
export { redactNoting } from "./redact-text.js";
export { marker } from "./rule.js";
export { findJoinedTokens } from "./rules/tokens.js";
export { safeLine } from "./safe-line.js";
