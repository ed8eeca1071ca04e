// Hooks have no time to load a schema library, so they read payloads and records through these.

/** The field, when it is a string with something in it. */
export function textAt(value: unknown, ...keys: string[]): string | undefined {
  const found = valueAt(value, ...keys);
  return typeof found === "string" && found !== "" ? found : undefined;
}

export function numberAt(value: unknown, ...keys: string[]): number | undefined {
  const found = valueAt(value, ...keys);
  return typeof found === "number" && Number.isFinite(found) && found >= 0 ? found : undefined;
}

export function valueAt(value: unknown, ...keys: string[]): unknown {
  return keys.reduce((parent, key) => (parent as Record<string, unknown> | null | undefined)?.[key], value);
}
