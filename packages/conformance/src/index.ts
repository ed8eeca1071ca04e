export type { CheckResult, ConformanceOptions, ConformanceReport } from "./run.js";
export { runConformance } from "./run.js";
