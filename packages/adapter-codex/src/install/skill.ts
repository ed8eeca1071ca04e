import type { BundledFile, InstallRequest } from "@baton-handoff/core";
import { runtimeFiles } from "@baton-handoff/core/internal/lifecycle";
import { codexHooks } from "../hooks/index.js";

const skillFolder = "skills/handoff";
/** Inside the skill's folder: Codex expands no variable in a skill, and tells the model only that path. */
export const scriptsFolder = `${skillFolder}/scripts`;

const command = 'node "SKILL_DIR/scripts/baton.mjs"';
const commandNote =
  "Replace SKILL_DIR with the absolute path of this file's folder, and run it in the project's directory. It works inside the sandbox, so ask for no more access to save or resume; if a read-only one keeps it from saving, give the draft to the tool `mcp__baton__create`.";

const draftNote =
  "Add two things to the form below. Above the title, put the frontmatter `language: NAME` between `---` lines, for the language that you reply in, with `locale:` only if the user typed a locale or time zone. At the end, put `## Destination sentinel`, naming the files that must be there for the work to go on.";

const hostSteps = `
## Fresh thread

Only when the user asks to continue in a fresh or new thread, or a Baton notice says that they have allowed it:

1. Let every edit, test, build and upload finish. Use the handoff that you last saved, if you have done no work since. Otherwise **Create** one, and come back here instead of following the table there.
2. Call the tool \`mcp__baton__fresh_thread\`, loading it first if it is deferred, with the handoff's id as \`source\`. Set \`requested\` only if the user asked, and \`archive\` only if they asked to archive this thread. Never fork, and use no other thread tool. If the tool is missing, give the user \`BATON codex handoff 'ID'\` to run in a terminal, with \`--archive\` on the same terms, and stop.
3. Give the user the result's \`verdict\` and \`warnings\`. Never make up an id. If it says that the handoff is deferred, let that work end and begin again.

| Verdict | Then |
| --- | --- |
| \`HANDOFF VERIFIED\` | Give the command in \`destination.open\`, and the one in \`source.undo\` (restores this thread) or \`source.manual\` (archives it), if there is one. Mention \`source.blockers\` only if the user asked to archive. End your turn: the work has moved. |
| \`HANDOFF MOBILE VISIBILITY UNVERIFIED\` | Give every id in the result. This thread stays. |
| \`HANDOFF REGRESSION\` | Name each difference, and stop. |
| Any other | Give the cause, and the packet in a code block to paste into a new thread in its own directory. Do not retry with more access. |

Archiving can be undone, so never call it deleting. Never mark a Goal complete or blocked to stop it. If the user asks later to archive this thread, call \`mcp__baton__archive_source\`.
`;

const metadata = `interface:
  display_name: "Baton handoff"
  short_description: "Save, resume or move unfinished work"
  default_prompt: "Use ${codexHooks.invocation} to save a handoff of this work."
policy:
  allow_implicit_invocation: true
`;

/** The skill, with the copy of Baton that it, the hooks and the MCP server run. */
export function skillFiles(request: InstallRequest): BundledFile[] {
  const { invocation } = codexHooks;
  const text = request.skill({
    command,
    commandNote,
    draftNote,
    invocation,
    frontmatter: { name: "handoff" },
    hostSteps,
  });
  return [
    { path: `${skillFolder}/SKILL.md`, content: text },
    { path: `${skillFolder}/agents/openai.yaml`, content: metadata },
    ...runtimeFiles(request, scriptsFolder),
  ];
}
