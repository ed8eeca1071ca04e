import { statSync } from "node:fs";
import { type Adapter, BatonError, type Env, type Host, type Place } from "@baton-handoff/core";
import { Store } from "@baton-handoff/core/internal/store";
import { messageOf, typedPath } from "@baton-handoff/core/internal/system";
import { findProject, type Project } from "@baton-handoff/core/internal/workspace";
import { redactText } from "@baton-handoff/core/redaction";
import { withProfiles } from "./accounts/list.js";
import { didYouMean } from "./spelling.js";

/** The built CLI, which plugins carry a copy of. */
export interface Runtime {
  /** The directory that holds `baton.mjs`. */
  directory: string;
  version: string;
}

export interface BatonOptions<Hosts extends Host = Adapter> {
  adapters: readonly Hosts[];
  /** Default: `process.env`. */
  env?: Env;
  /** Default: `process.cwd()`. */
  cwd?: string;
  /** Needed by `install`, `uninstall` and `doctor` only. */
  runtime?: Runtime;
  /** The words that run the CLI, for the commands that Baton suggests. Default: `["baton"]`. */
  command?: readonly string[];
  /** Called now and then during long work, with the share done from 0 to 1. */
  onProgress?(share: number): void;
  /** Told of warnings that the result has no place for, as when `sessions` cannot read one host. */
  onWarning?(message: string): void;
}

/** What one operation works with. */
export interface Context extends Place, Omit<BatonOptions<Host>, "env" | "cwd"> {
  command: readonly string[];
  store: Store;
  project(): Promise<Project>;
  /** What `warn` was told. It joins the result's warnings, or else goes to `onWarning`. */
  warnings: string[];
  warn(message: string): void;
}

export function createContext(options: BatonOptions<Host>): Context {
  const env = options.env ?? process.env;
  const place = { cwd: typedPath({ cwd: ".", env }, options.cwd ?? "."), env };
  if (!statSync(place.cwd, { throwIfNoEntry: false })?.isDirectory()) {
    throw new BatonError("not-found", `${place.cwd} is not a directory.`);
  }
  const warnings: string[] = [];
  const warn = (message: string): void => {
    const { text } = redactText(message);
    if (!warnings.includes(text)) warnings.push(text);
  };
  const sandboxTemps = options.adapters.flatMap(
    (host) => askHost({ warn }, host, () => host.sandboxTemps?.(env)) ?? [],
  );
  let project: Promise<Project> | undefined;
  return {
    ...options,
    ...place,
    adapters: withProfiles(options.adapters, env),
    command: options.command ?? ["baton"],
    store: new Store(place.env, sandboxTemps),
    project: () => {
      project ??= findProject(place);
      return project;
    },
    warnings,
    warn,
  };
}

/** For a question that Baton can do without: a host's failure is a warning, and gives no answer. */
export function askHost<Answer>(
  { warn }: Pick<Context, "warn">,
  host: Pick<Host, "name">,
  ask: () => Answer,
): Answer | undefined {
  try {
    return ask();
  } catch (error) {
    warn(`The adapter ${host.name} failed, and Baton went on without its answer: ${messageOf(error)}`);
    return undefined;
  }
}

export type AdapterWith<Capability extends keyof Host> = Host & Required<Pick<Host, Capability>>;

export function adaptersWith<Capability extends keyof Host>(
  { adapters }: Pick<Context, "adapters">,
  capability: Capability,
): AdapterWith<Capability>[] {
  return adapters.filter((adapter): adapter is AdapterWith<Capability> => adapter[capability] !== undefined);
}

/** The named host, which must have the capability. */
export function adapterNamed<Capability extends keyof Host>(
  context: Context,
  name: string,
  capability: Capability,
): AdapterWith<Capability> {
  const able = adaptersWith(context, capability);
  const adapter = able.find((candidate) => candidate.name === name.toLowerCase());
  if (adapter) return adapter;
  const names = able.map((known) => known.name);
  const unable = context.adapters.find((host) => host.name === name.toLowerCase());
  const opening = unable ? `That cannot be done with ${unable.name}. ` : didYouMean(name, names);
  throw new BatonError("usage", `${opening}The host must be one of: ${names.join(", ")}.`);
}
