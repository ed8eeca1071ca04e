import type { CheckResult, ConformanceReport } from "@baton-handoff/conformance";
import xmlbuilder from "xmlbuilder";
import { print, printDocument, printJson, tell } from "../terminal/output.js";

/** One fault fails a check on most cases, and the first few say it all. */
const shownPerCheck = 3;

function groupBy(results: readonly CheckResult[], key: "adapter" | "check"): [string, CheckResult[]][] {
  const names = new Set(results.map((result) => result[key]));
  return [...names].map((name) => [name, results.filter((result) => result[key] === name)]);
}

function count(results: readonly CheckResult[], status: string): number {
  return results.filter((result) => result.status === status).length;
}

function tally(results: readonly CheckResult[]): string {
  const present = ["passed", "failed", "skipped"].filter((status) => count(results, status) > 0);
  return present.map((status) => `${count(results, status)} ${status}`).join(", ");
}

function writeText({ ok, results }: ConformanceReport, line: typeof print): void {
  for (const [adapter, own] of groupBy(results, "adapter")) {
    const failures = own.filter(({ status }) => status === "failed");
    line(`${adapter}: ${tally(own)}`, failures.length > 0 ? "red" : "green");
    for (const [check, failed] of groupBy(failures, "check")) {
      for (const one of failed.slice(0, shownPerCheck))
        line(`  failed ${check} (${one.case}): ${one.message}`);
      if (failed.length > shownPerCheck)
        line(`  failed ${check}: ${failed.length - shownPerCheck} more, which --json lists`);
    }
    for (const { status, check, message } of own) {
      if (status === "skipped") line(`  skipped ${check}: ${message}`, "dim");
    }
  }
  line(`Conformance ${ok ? "passed" : "failed"}: ${tally(results)}.`, ok ? "green" : "red");
}

function junitCounts(results: readonly CheckResult[]): Record<string, number> {
  return {
    tests: results.length,
    failures: count(results, "failed"),
    errors: 0,
    skipped: count(results, "skipped"),
  };
}

function printJunit(report: ConformanceReport): void {
  const root = xmlbuilder.create("testsuites", { encoding: "UTF-8", invalidCharReplacement: "\uFFFD" });
  root.att({ name: "baton conformance", ...junitCounts(report.results) });
  for (const [adapter, own] of groupBy(report.results, "adapter")) {
    const suite = root.ele("testsuite", { name: adapter, ...junitCounts(own) });
    for (const { check, case: name, status, message } of own) {
      const test = suite.ele("testcase", { classname: `${adapter}.${check}`, name });
      if (status !== "passed") test.ele(status === "failed" ? "failure" : "skipped", { message });
    }
  }
  printDocument(`${root.end({ pretty: true })}\n`);
  // The report usually goes to a file, and the log should still say what failed.
  writeText(report, tell);
}

export const reporters: Record<"text" | "json" | "junit", (report: ConformanceReport) => void> = {
  text: (report) => writeText(report, print),
  json: printJson,
  junit: printJunit,
};
