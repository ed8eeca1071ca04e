import type { Host } from "@baton-handoff/core";
import { redactText } from "@baton-handoff/core/redaction";
import { codexThreadOperations } from "./codex-threads/index.js";
import { type BatonOptions, type Context, createContext } from "./context.js";
import { deleteHandoffs } from "./discovery/delete.js";
import { findLatest } from "./discovery/latest.js";
import { prune } from "./discovery/prune.js";
import { type SearchOptions, shortlist } from "./discovery/search.js";
import { convert, show } from "./documents/convert.js";
import { recall } from "./documents/recall.js";
import { resume } from "./documents/resume.js";
import { validate } from "./documents/validate.js";
import { verify } from "./documents/verify.js";
import { doctor } from "./install/doctor.js";
import { install, refreshPlugins, uninstall } from "./install/install.js";
import { type StartOptions, startHost } from "./launch/start.js";
import { assess } from "./lifecycle/assess.js";
import { admitSource } from "./mcp/admit-source.js";
import { identifyCaller } from "./mcp/caller.js";
import type { PassRequest } from "./pass/options.js";
import { pass } from "./pass/pass.js";
import { listSuccessors } from "./pass/successors.js";

import { pull } from "./remote/pull.js";
import { deletePushed, push } from "./remote/push.js";

import { run } from "./run/run.js";
import { switchRun } from "./run/switch.js";

import { capture } from "./saving/capture.js";
import { create } from "./saving/create.js";
import { listSessions } from "./sessions/search.js";
import { changeConfig, readConfig } from "./settings/config.js";

const operations = {
  capture,
  create,
  pass: (context: Context, request: PassRequest) => pass(context, request),
  successors: listSuccessors,
  start: (context: Context, options: StartOptions) => startHost(context, options),
  push,
  deletePushed,
  pull,
  run,
  switchRun,
  resume,
  verify,
  show,
  convert,
  validate,
  recall,
  search: (context: Context, keywords: readonly string[], options?: SearchOptions) =>
    shortlist(context, keywords, options),
  list: (context: Context, options?: SearchOptions) => shortlist(context, [], options),
  latest: findLatest,
  delete: deleteHandoffs,
  sessions: listSessions,
  redact: async (_: Context, text: string) => redactText(text),
  prune,
  install,
  uninstall,
  refreshPlugins,
  doctor,
  readConfig,
  changeConfig,
  assess,
  ...codexThreadOperations,
};

/** What only the MCP server needs. A symbol keeps it out of the public API. */
const serverOperations = { identifyCaller, admitSource };
const serverKey = Symbol.for("baton.serverOperations");

type Operation = (context: Context, ...args: never[]) => unknown;
type Bound<T> = T extends (context: Context, ...args: infer Args) => infer Result
  ? (...args: Args) => Promise<Awaited<Result>>
  : never;

/** Every operation. Each returns data, prints nothing, and rejects with a `BatonError`. */
export type Baton = { [Name in keyof typeof operations]: Bound<(typeof operations)[Name]> } & {
  /** The same Baton in another directory, or with other environment variables. */
  with(changes: Pick<BatonOptions, "cwd" | "env">): Baton;
};

type ServerOperations = { [Name in keyof typeof serverOperations]: Bound<(typeof serverOperations)[Name]> };

export function serverOperationsOf(baton: Baton): ServerOperations {
  return Reflect.get(baton, serverKey);
}

/** A warning may name a file or repeat what git said, and either can hold a secret. */
function withCleanWarnings(context: Context, result: unknown): unknown {
  const warnings = (result as { warnings?: string[] } | undefined)?.warnings;
  return warnings
    ? {
        ...(result as object),
        warnings: [...context.warnings.splice(0), ...warnings.map((line) => redactText(line).text)],
      }
    : result;
}

export function createBaton(options: BatonOptions<Host>): Baton {
  const bind =
    (operation: Operation) =>
    async (...args: never[]): Promise<unknown> => {
      // A fresh context each time: a server outlives branches and commits.
      const context = createContext(options);
      await context.store.adopt();
      try {
        return withCleanWarnings(context, await operation(context, ...args));
      } finally {
        for (const warning of context.warnings) options.onWarning?.(warning);
      }
    };
  const bindAll = (named: Record<string, Operation>): object =>
    Object.fromEntries(Object.entries(named).map(([name, operation]) => [name, bind(operation)]));
  return {
    ...bindAll(operations),
    [serverKey as symbol]: bindAll(serverOperations),
    with: ({ cwd = options.cwd, env }) =>
      createBaton({ ...options, cwd, env: { ...(options.env ?? process.env), ...env } }),
  } as Baton;
}
