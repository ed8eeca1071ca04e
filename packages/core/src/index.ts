export type * from "./adapter/deliver.js";
export type * from "./adapter/discovery.js";
export type * from "./adapter/format.js";
export type * from "./adapter/hooks.js";
export type { Adapter, Caller, Host } from "./adapter/index.js";
export type * from "./adapter/install.js";
export type * from "./adapter/sessions.js";
export type {
  GoalStatus,
  StandingAuthorization,
  ThreadFacts,
  ThreadService,
  Threads,
} from "./adapter/threads.js";
export type { Handoff, RedactedHandoff, Role, Section, Source, Status, Workspace } from "./model/index.js";
export { handoffSchema, roles } from "./model/index.js";
export type { Env, ErrorCode, Place } from "./system/index.js";
export { BatonError } from "./system/index.js";
