import { existsSync } from "node:fs";
import { dirname, join } from "node:path";

export const manifestName = ".octopus.yml";

/** The nearest directory with a manifest, looking no higher than the top of the repository. */
export function findOctopusRoot(cwd: string): string | undefined {
  if (existsSync(join(cwd, manifestName))) return cwd;
  const parent = dirname(cwd);
  return parent === cwd || existsSync(join(cwd, ".git")) ? undefined : findOctopusRoot(parent);
}
