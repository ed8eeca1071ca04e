import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Handoff } from "@baton-handoff/core";
import { textOfRole } from "@baton-handoff/core/internal/model";
import { type Env, homeDirectory } from "@baton-handoff/core/internal/system";

const folders = [
  ".claude/skills",
  ".claude/commands",
  ".opencode/skills",
  ".opencode/commands",
  ".agents/skills",
];

/** Octopus pastes skills into these, and lists its commands there, for assistants that have no folders for them. */
const mainFiles = ["AGENTS.md", "GEMINI.md", ".github/copilot-instructions.md"];
const namedInMainFile = /^name: ([\w-]+)|^# ([\w-]+) \(inactive|^(?:## |- \*\*)\/octopus:([\w-]+)/gm;

const bareName = (name: string): string => name.replace(/^\/?(?:octopus:)?|\.md$/g, "");

function namesUnder(root: string): string[] {
  const existing = (paths: readonly string[]): string[] =>
    paths.map((path) => join(root, path)).filter(existsSync);
  const pasted = existing(mainFiles).flatMap((path) => [
    ...readFileSync(path, "utf8").matchAll(namedInMainFile),
  ]);
  return [
    ...existing(folders).flatMap((folder) => readdirSync(folder).map(bareName)),
    ...pasted.map(([, skill, inactive, command]) => skill ?? inactive ?? command ?? ""),
  ];
}

/** The name that opens each item: in backticks, after a slash, or bare before a dash or colon. */
function suggestedSkills(handoff: Handoff): string[] {
  const item =
    /^ {0,3}(?:\d{1,3}[.)]|[-*]) +\**(?:`\/?([\w:-]+)|\/([\w:-]*\w)|([a-z][\w-]*)\**(?=:| [—–-] |$))/gm;
  const matches = [...textOfRole(handoff, "skills").matchAll(item)];
  return [...new Set(matches.map(([, quoted, slashed, bare]) => bareName(quoted ?? slashed ?? bare ?? "")))];
}

/** Skills change between Octopus's releases, so an unknown name is a warning and stays in the handoff. */
export function checkSkills(handoff: Handoff, root: string | undefined, env: Env): string[] {
  const suggested = suggestedSkills(handoff);
  if (!textOfRole(handoff, "skills")) {
    return [
      'It suggests no next skills, which an Octopus successor looks for first. A draft lists them under "## Skills".',
    ];
  }
  const available = new Set([...(root ? namesUnder(root) : []), ...namesUnder(homeDirectory(env))]);
  if (!root && available.size === 0)
    return ["The suggested skills were not checked: this is not an Octopus project."];
  return suggested
    .filter((name) => !available.has(name))
    .map(
      (name) =>
        `This project has no skill \`${name}\`. Check the name, or add it under skills: in .octopus.yml and run \`octopus setup\`.`,
    );
}
