import { resolve } from "node:path";
import { type Command, Option } from "commander";
import { act, addCommand } from "../command.js";

interface Options {
  adapter?: string[];
  fixtures?: string;
  reporter: "text" | "json" | "junit";
}

export function addConformanceCommand(program: Command): void {
  addCommand(
    program,
    "conformance",
    "check adapters against the fixture suite",
    "baton conformance",
    "baton conformance --adapter ./my-adapter.mjs --reporter junit > conformance.xml",
  )
    .option(
      "--adapter <module>",
      "a file, an installed package or the name of a host or format; repeatable (default: all)",
      (name: string, names: string[] = []) => [...names, name],
    )
    .option("--fixtures <directory>", "use these fixtures instead of Baton's")
    .addOption(
      new Option("--reporter <name>", "how to print the result")
        .choices(["text", "json", "junit"])
        .default("text"),
    )
    .action(
      act<Options>(async ({ hosts, options }) => {
        const { checkConformance, reporters } = await import("../conformance/index.js");
        const cwd = resolve(options.cwd ?? ".");
        const report = await checkConformance(hosts, cwd, options.adapter, options.fixtures);
        return { json: report, show: () => reporters[options.reporter](report), exitCode: report.ok ? 0 : 1 };
      }),
    );
}
