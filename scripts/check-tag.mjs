// Fails unless the tag, such as v1.2.0, is the version in the manifest of every packed plugin.
import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { strFromU8, unzipSync } from "fflate";

const [tag, directory = resolve(import.meta.dirname, "../artifacts")] = process.argv.slice(2);

const manifests = readdirSync(directory)
  .filter((name) => name.endsWith(".zip"))
  .flatMap((zip) => {
    const filter = ({ name }) => /\/\.\w+-plugin\/plugin\.json$/.test(name);
    const found = Object.values(unzipSync(readFileSync(join(directory, zip)), { filter }));
    return { zip, version: found[0] && JSON.parse(strFromU8(found[0])).version };
  });

const faults = manifests
  .filter(({ version }) => `v${version}` !== tag)
  .map(({ zip, version }) => `The tag is ${tag}, but the manifest in ${zip} says ${version ?? "nothing"}.`);
if (manifests.length === 0) faults.push(`${directory} holds no plugin. Run: npm run pack`);

if (faults.length > 0) {
  console.error(faults.join("\n"));
  process.exit(1);
}
console.log(`${tag} matches ${manifests.map(({ zip }) => zip).join(" and ")}.`);
