import type { Host } from "@baton-handoff/core";
import { redactText } from "@baton-handoff/core/redaction";
import { Command } from "commander";
import { addAssessCommand } from "./commands/assess.js";
import { addCodexCommand } from "./commands/codex.js";
import { addConformanceCommand } from "./commands/conformance.js";
import { addDocumentCommands } from "./commands/documents.js";
import { addFindCommands } from "./commands/find.js";
import { addInstallCommands } from "./commands/install.js";
import { addMcpCommand } from "./commands/mcp.js";
import { showOverview } from "./commands/overview.js";
import { addPassCommand } from "./commands/pass.js";
import { addReadCommands } from "./commands/read.js";
import { addRemoteCommands } from "./commands/remote.js";
import { addRunCommand } from "./commands/run.js";
import { addSaveCommands } from "./commands/save.js";
import { addUpkeepCommands } from "./commands/upkeep.js";
import { arrangeHelp } from "./help.js";
import { setHosts } from "./hosts/of-command.js";
import { explainNearMisses } from "./near-misses.js";
import { version } from "./open-baton.js";
import { print, tell } from "./terminal/output.js";

export function createProgram(argv: readonly string[], hosts: readonly Host[]): Command {
  const program = new Command("baton")
    .version(version, "-v, --version", "print Baton's version")
    .helpOption("-h, --help", "show this help")
    .option("--json", "print the result as JSON")
    .option("--cwd <directory>", "run as if in that directory")
    .configureHelp({ showGlobalOptions: true, subcommandTerm: (command) => command.name() })
    // A mistyped argument may be a secret, and commander repeats it.
    .configureOutput({ writeOut: (text) => print(text), writeErr: (text) => tell(redactText(text).text) })
    .showHelpAfterError("For help, add --help.")
    .exitOverride();
  setHosts(program, hosts);

  addPassCommand(program);
  addRunCommand(program);
  addSaveCommands(program);
  addReadCommands(program);
  addFindCommands(program);
  addRemoteCommands(program);
  addDocumentCommands(program);
  addAssessCommand(program);
  addCodexCommand(program);
  addInstallCommands(program);
  addUpkeepCommands(program);
  addConformanceCommand(program);
  addMcpCommand(program);
  arrangeHelp(program, hosts);
  explainNearMisses(program, argv);

  // With an action of its own, the program would take a mistyped command for an argument and suggest nothing.
  const namesCommand = argv.some((word, index) => !word.startsWith("-") && argv[index - 1] !== "--cwd");
  return namesCommand ? program : program.action(showOverview);
}
