// The shape of a host. The command also uses this to load the user's own, so it imports none of the suite.

import { BatonError, type Host } from "@baton-handoff/core";

type Kind = "function" | "string" | "word" | "boolean" | "object" | "list of strings" | "list";
/** Members by name. A name that ends in `?` may be absent. */
type Shape = Readonly<Record<string, Kind>>;

const methods = (...names: string[]): Shape => Object.fromEntries(names.map((name) => [name, "function"]));

const capabilities: Readonly<Record<string, Shape>> = {
  format: methods("detect", "parse", "render", "validate"),
  sessions: {
    ...methods("calling", "list", "detect", "read"),
    "instructionFiles?": "list of strings",
    "recordsResults?": "boolean",
  },
  hooks: {
    ...methods("translate", "measure", "answer", "describeHandover", "hasEnded?", "authorizes?"),
    contextLimit: "object",
    invocation: "string",
  },
  install: methods("bundle", "plan", "planRemoval", "check"),
  threads: methods("standing", "connect", "openCommand", "archiveCommand", "restoreCommand"),
  records: methods("read", "list"),
};

const deliveries: ReadonlyMap<unknown, Shape> = new Map<unknown, Shape>([
  [
    "launch",
    { program: "string", ...methods("prepare", "start?", "check?", "readExit?", "currentSession?") },
  ],
  ["save", { save: "function", "options?": "list" }],
]);

const ownMembers: Shape = {
  "label?": "string",
  "variables?": "list of strings",
  "accountVariable?": "string",
  "oldestSupported?": "object",
  ...methods("caller?", "prepareConversion?", "locations?", "sandboxTemps?", "isState?", "resumeLine?"),
};

function memberOf(object: unknown, name: string): unknown {
  return Reflect.get(Object(object), name);
}

function isOfKind(value: unknown, kind: Kind): boolean {
  if (kind === "word") return typeof value === "string" && /^\w[\w-]*$/.test(value);
  if (kind === "list") return Array.isArray(value);
  if (kind === "list of strings")
    return Array.isArray(value) && value.every((one) => typeof one === "string");
  return value !== null && typeof value === kind;
}

/** The members that are missing or of the wrong kind, each as a message names it. */
function faultsIn(object: unknown, shape: Shape, prefix = ""): string[] {
  return Object.entries(shape).flatMap(([key, kind]) => {
    const name = key.replace("?", "");
    const value = memberOf(object, name);
    if (value === undefined) return key === name ? [prefix + name] : [];
    return isOfKind(value, kind) ? [] : [`${prefix}${name} as ${kind === "object" ? "an" : "a"} ${kind}`];
  });
}

function deliveryFaults(deliver: unknown): string[] {
  if (!deliver) return [];
  const shape = deliveries.get(memberOf(deliver, "kind"));
  if (!shape) return ['deliver.kind, which is "launch" or "save"'];
  const options = memberOf(deliver, "options");
  const flag: Shape = { name: "word", value: "string", description: "string" };
  return [
    ...faultsIn(deliver, shape, "deliver."),
    ...(Array.isArray(options) ? options : []).flatMap((option, index) =>
      faultsIn(option, flag, `deliver.options[${index}].`),
    ),
  ];
}

/** Throws a `BatonError` that says what the value lacks. A host may come from plain JavaScript. */
export function checkHost(host: unknown): asserts host is Host {
  const name = typeof host === "object" ? memberOf(host, "name") : undefined;
  if (typeof name !== "string" || !/^[a-z][a-z0-9_-]*$/.test(name)) {
    throw new BatonError("usage", "An adapter needs a name of lower-case letters, digits, - and _.");
  }
  const faults = [
    ...Object.entries(capabilities).flatMap(([key, shape]) =>
      memberOf(host, key) ? faultsIn(memberOf(host, key), shape, `${key}.`) : [],
    ),
    ...deliveryFaults(memberOf(host, "deliver")),
    ...faultsIn(host, ownMembers),
  ];
  if (faults.length > 0) throw new BatonError("usage", `The adapter ${name} lacks ${faults.join(", ")}.`);
}

/** Also refuses an empty list, and two hosts of one name. */
export function checkAdapters(hosts: readonly unknown[]): void {
  if (hosts.length === 0) throw new BatonError("usage", "Give the suite at least one adapter.");
  const seen = new Set<string>();
  for (const host of hosts) {
    checkHost(host);
    if (seen.has(host.name))
      throw new BatonError("usage", `Two adapters are named ${host.name}. Rename one.`);
    seen.add(host.name);
  }
}
