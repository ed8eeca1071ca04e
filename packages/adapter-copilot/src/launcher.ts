import { randomUUID } from "node:crypto";
import { BatonError, type Launcher } from "@baton-handoff/core";
import {
  type CommandLine,
  commandLauncher,
  type HostStart,
  hasFlag,
  runHostProgram,
} from "@baton-handoff/core/kit";
import { currentSession } from "./state.js";
import { byArgument, byImport, byPlugin, runsHooks } from "./terminal.js";

const cannotEdit =
  "Headless, Copilot CLI will not be able to edit files. To allow edits, add: -- --allow-tool=write";
const inArgument = "The handoff is in the prompt instead, which other users of this machine can see.";

function mayEdit({ args, env }: HostStart): boolean {
  // Each of these flags takes a list, which runs to the next flag.
  const toolsOf = (flag: string): string[] =>
    args
      .join("\n")
      .split(/\n(?=-)/)
      .flatMap((group) => (group.startsWith(flag) ? group.slice(flag.length).split(/[=,\s]+/) : []));
  if (toolsOf("--deny-tool").includes("write")) return false;
  return (
    toolsOf("--allow-tool").some((tool) => /^write(?:\(|$)/.test(tool)) ||
    !/^(?:|0|false)$/i.test(env.COPILOT_ALLOW_ALL ?? "") ||
    hasFlag(args, "--allow-all", "--allow-all-tools", "--yolo")
  );
}

async function commandLine(start: HostStart): Promise<CommandLine> {
  const { handoff, headless, resumeSession } = start;
  const isChosen = resumeSession || hasFlag(start.args, "--resume", "-r", "--continue", "--session-id");
  const sessionId = isChosen ? undefined : randomUUID();
  const args = [
    ...start.args,
    ...(resumeSession ? [`--resume=${resumeSession}`] : []),
    ...(sessionId ? ["--session-id", sessionId] : []),
  ];
  // With `-p`, stdin would be ignored.
  if (headless)
    return { args, stdin: start.message ?? "", sessionId, warnings: mayEdit(start) ? [] : [cannotEdit] };
  const withPrompt = (...warnings: string[]): CommandLine => ({
    args: [...args, ...byArgument(start)],
    sessionId,
    warnings,
  });
  if (!handoff) return withPrompt();
  if (isChosen) {
    return runsHooks(start)
      ? { args: [...args, ...byPlugin(start, handoff)] }
      : withPrompt(`Copilot CLI's settings turn hooks off. ${inArgument}`);
  }
  try {
    const imported = await byImport(start, handoff);
    return { ...imported, args: [...start.args, ...imported.args] };
  } catch (error) {
    if (!(error instanceof BatonError)) throw error;
    return withPrompt(`${error.message} ${inArgument}`);
  }
}

export const launcher: Launcher = commandLauncher({
  program: "copilot",
  commandLine,
  currentSession,
  check: async (request) => void (await runHostProgram(request, ["--version"])),
});
