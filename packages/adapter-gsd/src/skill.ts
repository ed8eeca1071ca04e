import type { InstallRequest } from "@baton-handoff/core/internal/adapter";

/** A skill named `handoff` would hide GSD's own, and GSD deletes a user's folder of that name. */
export const skillName = "baton-gsd";

export const invocation = `/skill:${skillName}`;

// Other hosts read the same folder of skills, so the description keeps this one to GSD.
const description =
  "In a GSD project only (one with a .gsd folder): saves unfinished work as a redacted Work Checkpoint that GSD or another agent resumes, or resumes a handoff from another agent. Use when the user asks to hand off, pause or bookmark GSD work, before a risky change, and when the context is nearly full.";

function describeSteps(command: string): string {
  return `## In GSD

The next session starts from a Work Checkpoint, a permanent row in GSD's database. **Create** is step 3 of these five. If \`PI_SESSION_ID\` is not set in your shell, Baton cannot tell which session is yours: quote the user's requests yourself, under \`## What the user said\`.

1. **Find what is in flight.** Name the milestone, slice and task, and the task's plan file. Settle what has been finished since the last summary, what is blocked, and the one action that comes next.
2. **Bring GSD's records up to date**, so that the checkpoint can be short. Close each finished task with \`gsd_task_complete\`, never by ticking a box. Record decisions with \`gsd_decision_save\`, and traps or patterns with \`capture_thought\`. Do this first: changing a unit's records makes its earlier checkpoint stale.
3. **Save.** Create the handoff, in one screenful: where things stand, not how they got there. Give paths from the project's top, and say why each uncommitted file is changed. Then run \`${command} convert ID --to gsd\`, and call \`gsd_checkpoint_save\` with the arguments that it prints, as they are. They name the unit in flight: change the ids only if you worked on another. Without \`taskId\`, the task's next prompt gets nothing. Never write \`CONTINUE.md\` or \`HANDOFF.md\` yourself.
   If you have no such tool, run \`${command} pass gsd ID --unit M001/S01/T01\` with the real unit. It prints the command that it would start: show that to the user, and add \`--yes\` once they agree.
4. **Read it cold.** Call \`gsd_project_snapshot\` if you have it, run \`${command} resume gsd:\`, and open the latest summary. From those alone, would a stranger know what to do next, why, and what not to do? If not, save again: the newest checkpoint is the one that counts.
5. **Stop cleanly.** Wait for or cancel every \`async_bash\` and \`bg_shell\` job. Push nothing unless that was the plan. Tell the user that \`/gsd\` resumes here, and that \`baton pass HOST gsd:\` takes the work to another agent.

When resuming, \`gsd:\` is the checkpoint of the unit in flight, and \`gsd:M001/S01/T01\` that of any unit.`;
}

export function writeSkill({ skill }: InstallRequest, command: string, commandNote?: string): string {
  const frontmatter = { name: skillName, description };
  return skill({ command, commandNote, invocation, frontmatter, hostSteps: describeSteps(command) });
}
