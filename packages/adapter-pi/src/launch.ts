import { randomUUID } from "node:crypto";
import { commandLauncher, flagValue, type HostStart, hasFlag, runHostProgram } from "@baton-handoff/core/kit";

/** With any of these, the user has chosen the session. */
const sessionFlags = [
  "--session",
  "--session-id",
  "--continue",
  "-c",
  "--resume",
  "-r",
  "--fork",
  "--no-session",
];

function warnOfTools({ args, headless }: HostStart): string[] {
  const allowed = flagValue(args, "--tools", "-t")?.split(/\s*,\s*/);
  const excluded = flagValue(args, "--exclude-tools", "-xt")?.split(/\s*,\s*/) ?? [];
  const isOn = (tool: string): boolean =>
    (allowed?.includes(tool) ?? !hasFlag(args, "--no-tools", "-nt", "--no-builtin-tools", "-nbt")) &&
    !excluded.includes(tool);
  if (!headless || isOn("edit") || isOn("write")) return [];
  return ["With these arguments pi will not be able to edit files. Allow its tools edit and write."];
}

/** By id from another directory, pi offers a fork, and headless it then does nothing. So resume by path. */
function chooseSession({ args, resumeSession, resumePath, handoff }: HostStart): {
  flags: string[];
  id?: string;
} {
  if (resumeSession) return { flags: ["--session", resumePath ?? resumeSession] };
  if (hasFlag(args, ...sessionFlags)) return { flags: [], id: flagValue(args, "--session-id") };
  const id = randomUUID();
  const name = handoff && !hasFlag(args, "--name", "-n") ? ["--name", handoff.title] : [];
  return { flags: ["--session-id", id, ...name], id };
}

export const piLauncher = commandLauncher({
  program: "pi",
  check: async (request) => void (await runHostProgram(request, ["--version"])),
  commandLine(start) {
    const { args, headless, handoff, prompt } = start;
    const session = chooseSession(start);
    // `@FILE` puts the file's text into the first message, and expands nothing in it.
    const attachment = handoff ? [`@${handoff.file}`] : [];
    // An argument that starts with either sign would be taken for a flag or a file.
    const message = prompt ? [prompt.replace(/^[-@]/, " $&")] : [];
    return {
      args: [...args, ...session.flags, ...(headless ? ["--print"] : []), ...attachment, ...message],
      // Headless, pi waits for the end of an open stdin.
      stdin: headless ? "" : undefined,
      sessionId: session.id,
      warnings: warnOfTools(start),
    };
  },
});
