/** Imports a module from outside Baton. Code that comes from a cache cannot, so this is a file of its own. */
export function importModule(url: string): Promise<Record<string, unknown>> {
  return import(url);
}
