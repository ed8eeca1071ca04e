export * from "./assess.js";
export {
  type Lifecycle,
  type LifecycleWork,
  type OfferedHandoff,
  openHookState,
  type RestoreQuery,
  type SafetyJob,
} from "./context.js";
export { adviseOn, describeQuota } from "./health.js";
export * from "./log.js";
export * from "./plugin.js";
export * from "./policy.js";
export { runHook, runWakeHook } from "./run.js";
export { measureText } from "./start.js";
