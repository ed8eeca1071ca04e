import { readFileText, typedPath } from "@baton-handoff/core/internal/system";
import type { ConvertOptions, Validated } from "@baton-handoff/operations";
import type { Command } from "commander";
import { act, addCommand } from "../command.js";
import { describeFormats } from "../hosts/of-command.js";
import { readStdin, toSource } from "../terminal/input.js";
import { print, printDocument, tell } from "../terminal/output.js";
import { announceProgress } from "../terminal/progress.js";

const maxRedactBytes = 64 * 2 ** 20;
const slowRedactLength = 3_000_000;
const unreadableCodes = new Set([
  "not-found",
  "unreadable",
  "empty",
  "not-utf8",
  "too-large",
  "network",
  "host",
]);

function exitCodeOf({ valid, format, errors }: Validated): number {
  if (valid) return 0;
  return format === null && errors.some(({ code }) => unreadableCodes.has(code)) ? 2 : 1;
}

function printValidated({ source, valid, format, errors, warnings }: Validated): void {
  print(`${source}: ${valid ? "valid" : "invalid"}${format ? ` (${format})` : ""}`, valid ? "green" : "red");
  for (const { code, message } of errors) print(`  error ${code}: ${message}`);
  for (const { code, message } of warnings) print(`  warning ${code}: ${message}`);
}

export function addDocumentCommands(program: Command): void {
  addCommand(
    program,
    "convert <source>",
    "write a handoff in another format",
    "baton convert HANDOFF.md --to codex",
  )
    .requiredOption("--to <format>", `one of ${describeFormats(program)}`)
    .option("--from <format>", "the source's format (default: detect it)")
    .option("--out <path>", "write to a new file or a directory instead of stdout")
    .action(
      act<ConvertOptions>(async ({ baton, args: [source = ""], options }) => {
        const converted = await baton.convert(await toSource(source), options);
        const { path, text, warnings } = converted;
        const show = (): void => (path ? print(`Wrote ${path}`) : printDocument(text));
        // `--to json` prints the model, with `--json` or without.
        return { json: converted.to === "json" && !path ? JSON.parse(text) : converted, show, warnings };
      }),
    );

  addCommand(
    program,
    "validate <sources...>",
    "check handoffs against their format's rules, and read them as a stranger would",
    "baton validate packet.md --format codex",
  )
    .option("--format <format>", "the rules to apply (default: detect them)")
    .action(
      act<{ format?: string }>(async ({ baton, args, options }) => {
        const results = await baton.validate(await Promise.all(args.map(toSource)), options);
        const exitCode = Math.max(...results.map(exitCodeOf));
        return { json: results, show: () => results.forEach(printValidated), exitCode };
      }),
    );

  addCommand(
    program,
    "redact [file]",
    "replace each secret in a file, or -, with <REDACTED>",
    "baton redact build.log",
  ).action(
    act(async ({ baton, args: [file = "-"], options }) => {
      const { env } = process;
      const path = typedPath({ cwd: typedPath({ cwd: ".", env }, options.cwd ?? "."), env }, file);
      const input = file === "-" ? await readStdin(maxRedactBytes) : await readFileText(path, maxRedactBytes);
      if (input.length > slowRedactLength) announceProgress();
      const { text, kinds } = await baton.redact(input);
      const show = (): void => {
        printDocument(text);
        if (kinds.length > 0) tell(`Removed: ${kinds.join(", ")}`);
      };
      return { json: { text, kinds }, show };
    }),
  );
}
