import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";

function noticeOf(directory) {
  const { name, version, license } = JSON.parse(readFileSync(join(directory, "package.json"), "utf8"));
  const file = readdirSync(directory).find((entry) => /^licen[cs]e/i.test(entry));
  const text = file ? readFileSync(join(directory, file), "utf8").trim() : "";
  return `${name} ${version} (${license})\n\n${text}\n`;
}

/** The licences of the libraries in these esbuild results, which must travel with every copy. */
export function bundledNotices(results) {
  const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const packages = inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
  const notices = [...new Set(packages)].map((directory) =>
    noticeOf(resolve(import.meta.dirname, directory)),
  );
  return notices.sort().join(`\n${"-".repeat(80)}\n\n`);
}
