export * from "./assess.js";
export {
  type Lifecycle,
  type LifecycleWork,
  openHookState,
  type RestoreQuery,
  type SafetyJob,
} from "./context.js";
export { adviseOn, describeQuota } from "./health.js";
export * from "./log.js";
export * from "./policy.js";
export { runHook } from "./run.js";
export { measureText } from "./start.js";
