import { basename } from "node:path";
import { isatty } from "node:tty";
import { BatonError } from "@baton-handoff/core";
import { clip, plainText, readStreamText } from "@baton-handoff/core/internal/system";
import type { Baton, PassOptions, SessionSummary, SourceInput } from "@baton-handoff/operations";
import { describeSession } from "@baton-handoff/operations/internal";
import { tell } from "./output.js";
import { endProgress } from "./progress.js";

export const latestHelp = "take this project's newest handoff";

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

/** The same for a command that takes `--latest` in its place. Undefined when neither was given. */
export async function sourceArgument(
  baton: Baton,
  argument: string | undefined,
  { latest }: { latest?: boolean },
): Promise<SourceInput | undefined> {
  if (argument === undefined) return latest ? baton.latest() : undefined;
  if (latest) throw new BatonError("usage", "--latest chooses the handoff, so give either it or a name.");
  return toSource(argument);
}

function cancelled(): BatonError {
  return new BatonError("declined", "Cancelled.");
}

/** The last line is the question. What stands above it is printed first. */
async function confirm(question: string, offered = false): Promise<boolean> {
  const lines = plainText(question).trim().split("\n");
  const message = lines.pop() ?? "";
  if (lines.length > 0) tell(lines.join("\n"));
  endProgress();
  const clack = await import("@clack/prompts");
  const answer = await clack.confirm({ message, initialValue: offered, output: process.stderr });
  if (typeof answer !== "boolean") throw cancelled();
  return answer;
}

/** Has the user pick one of the items. The cursor starts on the first. */
export async function pick<Item>(
  message: string,
  items: readonly Item[],
  labelOf: (item: Item) => string,
): Promise<Item> {
  endProgress();
  const clack = await import("@clack/prompts");
  const options = items.map((item, value) => ({ value, label: plainText(labelOf(item)) }));
  const answer = await clack.select({ message, options, output: process.stderr });
  const item = typeof answer === "number" ? items[answer] : undefined;
  if (item === undefined) throw cancelled();
  return item;
}

function choose(sessions: SessionSummary[]): Promise<SessionSummary> {
  const areApart = new Set(sessions.map(({ cwd }) => cwd)).size > 1;
  return pick("Which session?", sessions, (session) => {
    const place = areApart ? `, in ${basename(session.cwd ?? "")}` : "";
    const request = session.lastRequest ? `: "${clip(session.lastRequest, 60)}"` : "";
    return describeSession(session) + place + request;
  });
}

/** Ways to ask the user, which exist only on a terminal. */
export function prompts(): Pick<PassOptions, "confirm" | "choose"> {
  return hasTerminal() ? { confirm, choose } : {};
}
