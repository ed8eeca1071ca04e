export type { Limit } from "./budget.js";
export { type Captured, captureHandoff, completeDraft, describeExcess } from "./capture.js";
export { digestSession } from "./digest/digest.js";
export type { SessionDigest } from "./digest/types.js";
export { fitHandoff } from "./fit.js";
export { sessionFiles } from "./parts/files.js";
export { lastTestRun } from "./parts/runs.js";
export { findPassages, type Passage } from "./recall.js";
export type { CaptureInput } from "./scene.js";
