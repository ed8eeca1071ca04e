import { expect, test } from "vitest";
import { adapters } from "../src/adapters.js";
import { createProgram } from "../src/program.js";

function complaintAbout(line: string) {
  const argv = line.split(" ");
  const program = createProgram(argv, adapters);
  let said = "";
  for (const command of [program, ...program.commands])
    command.configureOutput({ writeErr: (text) => (said += text) });
  expect(() => program.parse(argv, { from: "user" })).toThrow();
  return said;
}

test.each([
  ["pass codex --model x", "baton pass codex -- --model x"],
  ["pass codex -m x --headless", "baton pass codex --headless -- -m x"],
  ["pass --model x codex", "baton pass codex -- --model x"],
  ["--json pass codex --model=x -- --search", "baton --json pass codex -- --model=x --search"],
  ["pass codex --headles", "(Did you mean --headless?)"],
  ["config set args.codex --model x", "baton config set args.codex -- --model x"],
  ["run claude --model x codex", "baton config set args.HOST -- --model x"],
  ["claude", "baton pass claude"],
  ["handoff codex", "baton pass"],
  ["version", "baton --version"],
  ["pas codex", "(Did you mean pass?)"],
])("baton %s gets its fix", (line, fix) => {
  expect(complaintAbout(line)).toContain(`${fix}\n`);
});

test("every command that is offered for another tool's word exists", () => {
  const names = createProgram([], adapters).commands.map((command) => command.name());
  for (const word of ["switch", "continue", "save", "rm", "init", "settings"])
    expect(names).toContain(/Try: baton (\w+)/.exec(complaintAbout(word))[1]);
});
