import { type Adapter, BatonError } from "@baton-handoff/core";

function missingMethods(owner: string, object: object | undefined, names: readonly string[]): string[] {
  const isMethod = (name: string): boolean => typeof Reflect.get(Object(object), name) === "function";
  return names.filter((name) => !isMethod(name)).map((name) => `${owner}.${name}`);
}

/** Adapters may come from plain JavaScript, so their type proves nothing. */
export function checkAdapters(adapters: readonly Adapter[]): void {
  if (adapters.length === 0) throw new BatonError("usage", "Give the suite at least one adapter.");
  const seen = new Set<string>();
  for (const adapter of adapters) {
    const name: unknown = adapter?.name;
    if (typeof name !== "string" || !/^[a-z][a-z0-9_-]*$/.test(name)) {
      throw new BatonError("usage", "An adapter needs a name of lower-case letters, digits, - and _.");
    }
    if (seen.has(name)) throw new BatonError("usage", `Two adapters are named ${name}. Rename one.`);
    seen.add(name);
    const { format, sessions } = adapter;
    const missing = [
      ...missingMethods("format", format, ["detect", "parse", "render", "validate"]),
      ...(sessions ? missingMethods("sessions", sessions, ["calling", "list", "detect", "read"]) : []),
    ];
    if (missing.length > 0) throw new BatonError("usage", `The adapter ${name} lacks ${missing.join(", ")}.`);
  }
}
