export type { Verdict, Verification } from "@baton-handoff/core/internal/workspace";
export type {
  ArchiveConditions,
  ArchiveDecision,
  ArchiveObservation,
} from "./codex-threads/archive-rules.js";
export type {
  ArchiveOptions,
  Destination,
  FreshThread,
  FreshThreadOptions,
  SourceOutcome,
} from "./codex-threads/types.js";
export type { BatonOptions, Runtime } from "./context.js";
export { type Baton, createBaton } from "./create-baton.js";
export type { Deleted, DeleteOptions } from "./discovery/delete.js";
export type { Pruned, PruneOptions } from "./discovery/prune.js";
export type { Hit, SearchOptions, Shortlist } from "./discovery/search.js";
export type { Converted, ConvertOptions, Shown } from "./documents/convert.js";
export type { Recalled } from "./documents/recall.js";
export type { Briefing, ResumeOptions } from "./documents/resume.js";
export type { Validated } from "./documents/validate.js";
export type { Diagnosis } from "./install/doctor.js";
export type { Installed, InstallOptions, Refreshed } from "./install/install.js";
export type { Exited, RunningHost, StartOptions } from "./launch/start.js";
export type { Assessed, AssessOptions } from "./lifecycle/assess.js";
export type { Passed, PassOptions, PassRequest } from "./pass/options.js";
export type { Successor } from "./pass/successors.js";
export type { Pulled, PullOptions } from "./remote/pull.js";
export type { Pushed, PushOptions } from "./remote/push.js";
export type { SwitchOptions } from "./run/switch.js";
export type { HostLimit, Leg, Ran, RunEvent, RunOptions, RunReason } from "./run/types.js";
export type { Captured, CaptureOptions } from "./saving/capture.js";
export type { CreateOptions } from "./saving/create.js";
export type { Saved, SaveOptions } from "./saving/save.js";
export type { SessionSummary } from "./sessions/list.js";
export type { SessionsOptions } from "./sessions/search.js";
export type { Config } from "./settings/config.js";
export type { SourceInput } from "./sources/read.js";
