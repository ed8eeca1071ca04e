import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";

const root = resolve(import.meta.dirname, "..");
const folders = readdirSync(root).filter((name) => !/^(\.|node_modules$)/.test(name));

/**
 * Each folder that has a `programs.json`, which may hold:
 * - `programs`: the host's executables. The machine's own are hidden, and the installed ones put on PATH.
 * - `folders`: where the machine may keep settings for it, outside a home. They are hidden.
 * - `packages`: the npm packages to install, with exact versions.
 * - `variants`: other sets of packages, by name, that a test can ask for with `useVariant`.
 * - `node`: the oldest Node that the programs run on.
 */
export const suites = folders.flatMap((name) => {
  const file = join(root, name, "programs.json");
  if (!existsSync(file)) return [];
  return [{ name, programs: [], folders: [], variants: {}, ...JSON.parse(readFileSync(file, "utf8")) }];
});

/** The programs to hide: those that a suite names, and any that has a built-in host's name. */
export function hiddenPrograms() {
  const packages = readdirSync(join(root, "../../packages"));
  const hosts = packages.flatMap((name) => /^adapter-(.+)/.exec(name)?.[1] ?? []);
  return [...new Set([...hosts, ...suites.flatMap(({ programs }) => programs)])];
}

/** The test files whose path holds one of the filters. The longest come first, so that none starts late. */
export function findTestFiles(filters) {
  return folders
    .filter((name) => statSync(join(root, name)).isDirectory())
    .flatMap((name) => readdirSync(join(root, name), { recursive: true }).map((path) => join(name, path)))
    .filter((path) => path.endsWith(".test.ts"))
    .filter(
      (path) => filters.length === 0 || filters.some((filter) => `tests/hosts/${path}`.includes(filter)),
    )
    .sort((a, b) => statSync(join(root, b)).size - statSync(join(root, a)).size);
}

/** The suites whose folders a test file lies in or imports from, and those it names. A glob means all. */
export function suitesOf(testFile) {
  const reached = new Set([join(root, testFile)]);
  for (const file of reached) {
    const source = existsSync(file) ? readFileSync(file, "utf8") : "";
    for (const [, path] of source.matchAll(/(?:from |import[ (]|glob\()"(\.[^"]+)"/g)) {
      reached.add(resolve(dirname(file), path.replace(/\.js$/, ".ts")));
    }
  }
  const names = [...reached].map((file) => relative(root, file).split(sep)[0]);
  const source = readFileSync(join(root, testFile), "utf8");
  const isNeeded = (name) => names.includes(name) || names.includes("*") || source.includes(`"${name}"`);
  return suites.filter(({ name, packages }) => packages && isNeeded(name));
}
