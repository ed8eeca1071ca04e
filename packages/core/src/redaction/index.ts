export * from "./public.js";
export { measureAs } from "./redact-handoff.js";
export { safeLine } from "./safe-line.js";
