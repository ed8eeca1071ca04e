export * from "./public.js";
export { safeLine } from "./safe-line.js";
