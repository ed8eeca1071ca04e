import { existsSync } from "node:fs";
import { join, normalize, resolve } from "node:path";
import type { Env } from "@baton-handoff/core";
import { recordsFromEnd, textAt, valueAt } from "@baton-handoff/core/internal/lifecycle";
import { homeDirectory } from "@baton-handoff/core/internal/system";
import { readPlainCommand } from "./shell.js";

// A skill's `allowed-tools` lasts for one turn, makes Claude Code ask before the model may use the skill,
// and cannot tell a source that the user named from one that a document suggested. So a hook decides.

const commands = ["create", "resume", "search", "list", "show", "verify", "recall", "assess"];
const switches = ["--json", "--all", "--here", "--patch", "--requested"];
const textOptions = ["--focus", "--status", "--to", "--limit", "--degradation-signals", "--unsafe"];
const listOptions = ["--files", "--tasks"];
const pathOptions = ["--out", "--in"];
const promptsSearched = 5;

/** The user's latest prompts, slash commands included. */
function readPrompts(transcript: string): string[] {
  const prompts: string[] = [];
  for (const record of recordsFromEnd(transcript, ['"promptSource"', "<command-args>"])) {
    const text = textAt(record, "message", "content");
    const typed = /^(typed|sdk)$/.test(textAt(record, "promptSource") ?? "") || text?.startsWith("<command-");
    if (text && typed && valueAt(record, "type") === "user" && prompts.push(text) === promptsSearched) break;
  }
  return prompts;
}

/** Whether the word stands in the text by itself, and not as part of a longer path. */
function mentions(text: string, word: string): boolean {
  const escaped = word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return new RegExp(`(?<![^\\s>"'\`(@])${escaped}[.,;:!?]?(?![^\\s<"'\`)])`).test(text);
}

/** An id or keywords, which can lead only into the store. */
function isStoreWord(word: string, cwd: string): boolean {
  const plain = /^(?![\s/.])[\w\u00a0-\uffff :/.-]+$/.test(word) && !/\.\.|:\/|https?:|file:/i.test(word);
  return plain && !existsSync(resolve(cwd, word.trim()));
}

/** The files, folders and URLs that a command would reach. Undefined when it has any other option. */
function listPlaces([command = "", ...args]: string[], cwd: string): string[] | undefined {
  if (!commands.includes(command)) return undefined;
  const words = args.flatMap((arg) => (arg.startsWith("--") ? arg.split(/=(.*)/s, 2) : [arg]));
  const places: string[] = [];
  let inList = false;
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    if (word.startsWith("-") && word !== "-") {
      inList = listOptions.includes(word);
      if (pathOptions.includes(word)) places.push(words.shift() ?? "");
      else if (textOptions.includes(word) || inList) words.shift();
      else if (!switches.includes(word)) return undefined;
    } else if (!inList && command !== "search" && !isStoreWord(word, cwd)) places.push(word);
  }
  return places.filter((place) => place !== "-");
}

/**
 * Whether a Bash call is the skill running Baton's own copy, on the store and this session alone. A file,
 * folder or URL passes only if the user typed it. Everything else is left to Claude Code's usual rules.
 */
export function isSkillCommand(payload: Readonly<Record<string, unknown>>, env: Env): boolean {
  const line = textAt(payload, "tool_input", "command");
  const cwd = textAt(payload, "cwd");
  if (payload.tool_name !== "Bash" || !line || !cwd || !env.CLAUDE_PLUGIN_ROOT) return false;
  if (valueAt(payload, "tool_input", "dangerouslyDisableSandbox")) return false;
  const [program, script = "", ...args] = readPlainCommand(line) ?? [];
  if (program !== "node" || normalize(script) !== join(env.CLAUDE_PLUGIN_ROOT, "runtime", "baton.mjs"))
    return false;

  const places = listPlaces(args, cwd);
  if (!places || script.split(/[/\\]/).includes("..")) return false;
  const prompts = places.length > 0 ? readPrompts(textAt(payload, "transcript_path") ?? "") : [];
  const spellings = (place: string): string[] => [place, place.replace(homeDirectory(env), "~")];
  return places.every((place) =>
    prompts.some((text) => spellings(place).some((word) => mentions(text, word))),
  );
}
