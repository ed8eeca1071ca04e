import { existsSync, readFileSync } from "node:fs";
import { isAbsolute, join, normalize, resolve } from "node:path";
import type { Env } from "@baton-handoff/core";
import { realPath } from "@baton-handoff/core/internal/system";
import { textAt, valueAt } from "@baton-handoff/core/kit";
import { readPlainCommand, readPlainPowerShell } from "./shell.js";
import { mayOpen, type PathArgument } from "./typed-paths.js";

// A skill's `allowed-tools` lasts for one turn, makes Claude Code ask before the model may use the skill,
// and cannot tell a source that the user named from one that a document suggested. So a hook decides.

const commands = ["create", "resume", "search", "list", "show", "verify", "recall", "assess"];
const switches = [
  "--json",
  "--all",
  "--here",
  "--patch",
  "--requested",
  "--all-files",
  "--latest",
  "--history",
  "--text",
];
const textOptions = [
  "--focus",
  "--status",
  "--replace",
  "--to",
  "--limit",
  "--budget",
  "--degradation-signals",
  "--unsafe",
];
const listOptions = ["--files", "--tasks"];
const pathOptions = ["--out", "--in"];

/** The plugin's list of the hosts that `pass` starts, one a line. A hook has no time to load the hosts themselves. */
export const launchedHostsFile = "hooks/launched-hosts.txt";

function isLaunchedHost(name: string | undefined, pluginRoot: string): boolean {
  const path = join(pluginRoot, launchedHostsFile);
  return !!name && existsSync(path) && readFileSync(path, "utf8").split(/\r?\n/).includes(name);
}

/** An id or keywords, which can lead only into the store. */
function isStoreWord(word: string, cwd: string): boolean {
  const plain = /^(?![\s/.])[\w\u00a0-\uffff :/.-]+$/.test(word) && !/\.\.|:\/|https?:|file:/i.test(word);
  return plain && !existsSync(resolve(cwd, word.trim()));
}

/** The files, folders and URLs that a command would reach. Undefined when it has any other option. */
function listPathArguments(
  [command = "", ...args]: string[],
  cwd: string,
  pluginRoot: string,
): PathArgument[] | undefined {
  // Without a terminal or --headless, passing to one of these only prints the command for the user to run.
  const printsCommand = command === "pass" && isLaunchedHost(args[0], pluginRoot);
  if (!printsCommand && !commands.includes(command)) return undefined;
  const words = args
    .slice(printsCommand ? 1 : 0)
    .flatMap((arg) => (arg.startsWith("--") ? arg.split(/=(.*)/s, 2) : [arg]));
  const places: PathArgument[] = [];
  let inList = false;
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    if (word.startsWith("-") && word !== "-") {
      inList = listOptions.includes(word);
      if (pathOptions.includes(word)) places.push({ path: words.shift() ?? "", option: true });
      else if (textOptions.includes(word) || inList) words.shift();
      else if (!switches.includes(word)) return undefined;
    } else if (!inList && command !== "search" && !isStoreWord(word, cwd))
      places.push({ path: word, option: false });
  }
  return places.filter(({ path }) => path !== "-");
}

/**
 * Whether a shell call is the skill running Baton's own copy, on the store and this session alone. A file,
 * folder or URL passes only as `mayOpen` says. Everything else is left to Claude Code's usual rules.
 */
export function isSkillCommand(payload: Readonly<Record<string, unknown>>, env: Env): boolean {
  const line = textAt(payload, "tool_input", "command");
  const cwd = textAt(payload, "cwd");
  const readWords = { Bash: readPlainCommand, PowerShell: readPlainPowerShell }[String(payload.tool_name)];
  if (!readWords || !line || !cwd || !env.CLAUDE_PLUGIN_ROOT) return false;
  if (valueAt(payload, "tool_input", "dangerouslyDisableSandbox")) return false;
  const [program, script = "", ...args] = readWords(line) ?? [];
  if (
    program !== "node" ||
    !isAbsolute(script) ||
    realPath(normalize(script)) !== realPath(join(env.CLAUDE_PLUGIN_ROOT, "runtime", "baton.mjs"))
  )
    return false;

  const places = listPathArguments(args, cwd, env.CLAUDE_PLUGIN_ROOT);
  if (!places || script.split(/[/\\]/).includes("..")) return false;
  const transcript = textAt(payload, "transcript_path") ?? "";
  return places.every((place) => mayOpen(place, { cwd, env, transcript }));
}
