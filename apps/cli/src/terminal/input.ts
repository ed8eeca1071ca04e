import { isatty } from "node:tty";
import { BatonError } from "@baton-handoff/core";
import { clip, plainText, readStreamText } from "@baton-handoff/core/internal/system";
import type { PassOptions, SessionSummary, SourceInput } from "@baton-handoff/operations";
import { describeSession } from "@baton-handoff/operations/internal";
import { tell } from "./output.js";
import { endProgress } from "./progress.js";

export function hasTerminal(): boolean {
  return isatty(0) && isatty(1);
}

export async function readStdin(maxBytes?: number): Promise<string> {
  if (isatty(0)) tell("Reading from the keyboard. End with Ctrl-D.", "dim");
  return readStreamText(process.stdin, "The input", maxBytes);
}

/** A SOURCE argument, in which `-` is standard input. */
export async function toSource(argument: string): Promise<SourceInput> {
  return argument === "-" ? { text: await readStdin() } : argument;
}

function cancelled(): BatonError {
  return new BatonError("declined", "Cancelled.");
}

/** The last line is the question. What stands above it is printed first. */
async function confirm(question: string): Promise<boolean> {
  const lines = plainText(question).trim().split("\n");
  const message = lines.pop() ?? "";
  if (lines.length > 0) tell(lines.join("\n"));
  endProgress();
  const clack = await import("@clack/prompts");
  const answer = await clack.confirm({ message, initialValue: false, output: process.stderr });
  if (typeof answer !== "boolean") throw cancelled();
  return answer;
}

async function choose(sessions: SessionSummary[]): Promise<SessionSummary> {
  endProgress();
  const clack = await import("@clack/prompts");
  const options = sessions.map((session, value) => ({
    value,
    label: plainText(`${describeSession(session)}: "${clip(session.lastRequest ?? "", 60)}"`),
  }));
  const answer = await clack.select({ message: "Which session?", options, output: process.stderr });
  const session = typeof answer === "number" ? sessions[answer] : undefined;
  if (!session) throw cancelled();
  return session;
}

/** Ways to ask the user, which exist only on a terminal. */
export function prompts(): Pick<PassOptions, "confirm" | "choose"> {
  return hasTerminal() ? { confirm, choose } : {};
}
