// Installs the pinned hosts, then runs each test file where nothing of this machine's own can be reached.
// Usage: node tests/hosts/run.mjs [FILTER...] [vitest's options]
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { installSuite } from "./runner/hosts.mjs";
import { startIsolated } from "./runner/isolated.mjs";
import { installShipped } from "./runner/shipped.mjs";
import { findTestFiles, suitesOf } from "./runner/suites.mjs";
import { installSystemPrograms } from "./runner/system.mjs";

const here = import.meta.dirname;
const args = process.argv.slice(2);
const firstOption = args.findIndex((arg) => arg.startsWith("-"));
const vitestOptions = firstOption === -1 ? [] : args.splice(firstOption);
const files = findTestFiles(args);
const target = resolve(process.env.BATON_HOSTS_DIR || join(here, ".installed"));
// A test spends much of its time waiting for a host.
const jobs = Number(process.env.BATON_HOSTS_JOBS) || availableParallelism() + 1;

const work = mkdtempSync(join(tmpdir(), "baton-hosts-"));
process.on("exit", () => rmSync(work, { recursive: true, force: true, maxRetries: 5 }));

function installFor(file) {
  const installs = suitesOf(file).flatMap((suite) => installSuite(suite, target));
  if (!file.startsWith("shipping/")) return installs;
  const directory = mkdtempSync(join(work, "shipping-"));
  installShipped(resolve(here, "../.."), directory);
  return [...installs, { name: "shipping", directory }];
}

let waiting;
try {
  if (process.platform !== "linux") throw new Error("The real-host tests need Linux namespaces.");
  if (files.length === 0) throw new Error(`No test file matches ${args.join(" or ")}.`);
  installSystemPrograms();
  waiting = files.map((file) => ({ file, installs: installFor(file) }));
} catch (error) {
  console.error(error.message);
  process.exit(2);
}

const running = new Set();
const passed = new Set();

async function runFile({ file, installs }) {
  const began = performance.now();
  const stage = mkdtempSync(join(work, "stage-"));
  const stream = files.length === 1 ? "inherit" : "pipe";
  const testFile = `/home/baton/tests/hosts/${file}`;
  const child = startIsolated(stage, installs, [testFile, ...vitestOptions], ["ignore", stream, stream]);
  const output = [];
  for (const pipe of [child.stdout, child.stderr]) pipe?.on("data", (chunk) => output.push(chunk));
  running.add(child);
  const [status] = await once(child, "close");
  running.delete(child);
  rmSync(stage, { recursive: true, force: true, maxRetries: 5 });
  if (status === 0) passed.add(file);
  process.stdout.write(Buffer.concat(output));
  console.log(
    `${status === 0 ? "Passed" : "FAILED"}: ${file} (${Math.round((performance.now() - began) / 1000)} s)`,
  );
}

for (const signal of ["SIGINT", "SIGTERM"]) {
  process.on(signal, () => {
    waiting = [];
    // `unshare` ignores gentler signals. Its death ends every process in the namespace.
    for (const child of running) child.kill("SIGKILL");
  });
}
await Promise.all(
  Array.from({ length: jobs }, async () => {
    while (waiting.length > 0) await runFile(waiting.shift());
  }),
);
const failed = files.filter((file) => !passed.has(file));
console.log([`\n${passed.size} of ${files.length} test files passed.`, ...failed].join("\nNot passed: "));
process.exitCode = failed.length === 0 ? 0 : 1;
