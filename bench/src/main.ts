// Prints the table of docs/benchmarks.md, and exits 1 when a row misses its target.
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { type IdleRow, idleRows } from "./idle.js";
import { compare, peakMemory } from "./measure.js";
import { type Row, rows } from "./rows.js";
import { User } from "./user.js";

const { values: options, positionals: filters } = parseArgs({
  allowPositionals: true,
  options: { keep: { type: "boolean" } },
});

function printCells(...cells: string[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}

function runRow(row: Row, user: User): void {
  const [job, baselineJob] = row.prepare(user);
  const { work, baseline } = compare(user, job, baselineJob, row.runs);
  const memory = peakMemory(user, job);
  const ratio = work.wall / baseline.wall;
  const missed = ratio > (row.target ?? Infinity) || memory > (row.maxMemoryMiB ?? Infinity);
  if (missed) process.exitCode = 1;
  const limits = [row.target && `${row.target}×`, row.maxMemoryMiB && `${row.maxMemoryMiB} MiB`];
  printCells(
    row.work,
    `${Math.round(work.wall)} ms`,
    `${row.baseline}, ${Math.round(baseline.wall)} ms`,
    `**${ratio.toFixed(2)}×**`,
    (limits.filter(Boolean).join(", ") || "none") + (missed ? " (missed)" : ""),
    `${(work.cpu / baseline.cpu).toFixed(2)}×`,
    `${Math.round(memory)} MiB`,
  );
}

async function runIdleRow(row: IdleRow, user: User): Promise<void> {
  const percent = await row.measure(user);
  const missed = percent >= row.maxPercent;
  if (missed) process.exitCode = 1;
  const target = `${row.maxPercent}%${missed ? " (missed)" : ""}`;
  printCells(row.work, "60 s", "one core", `**${percent.toFixed(2)}%**`, target, "", "");
}

const allRows = [...rows, ...idleRows];
const matches = (row: Row | IdleRow, filter: string): boolean =>
  row.work.replaceAll("`", "").toLowerCase().includes(filter.toLowerCase());
const chosen = allRows.filter((row) => filters.every((filter) => matches(row, filter)));
if (chosen.length === 0) {
  console.error(
    `No row has all of those words. The rows are:\n${allRows.map(({ work }) => work).join("\n")}`,
  );
  process.exit(2);
}

const machine = `${process.platform} ${process.arch}, ${availableParallelism()} cores of ${cpus()[0]?.model}`;
console.log(`Node ${process.versions.node}, ${machine}.\n`);
printCells("Work", "Time", "Baseline", "Ratio", "Target", "CPU ratio", "Memory");
console.log("|---|--:|---|--:|--:|--:|--:|");
for (const row of chosen) {
  const base = realpathSync(mkdtempSync(join(tmpdir(), "baton-bench-")));
  try {
    if ("measure" in row) await runIdleRow(row, new User(base));
    else runRow(row, new User(base));
  } catch (error) {
    console.error(`${row.work}: ${error instanceof Error ? error.message : error}`);
    process.exitCode = 1;
  } finally {
    if (options.keep) console.error(`Its inputs are in ${base}`);
    else rmSync(base, { recursive: true, force: true });
  }
}
