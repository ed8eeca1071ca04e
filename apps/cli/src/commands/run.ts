import { constants } from "node:os";
import { BatonError, type Host } from "@baton-handoff/core";
import { labelOf } from "@baton-handoff/core/internal/adapter";
import { describeTime, shellLine } from "@baton-handoff/core/internal/system";
import type { HostLimit, Leg, Ran, RunEvent, RunOptions } from "@baton-handoff/operations";
import { describeVerification } from "@baton-handoff/operations/internal";
import { type Command, InvalidArgumentError } from "commander";
import { act, addCommand, wholeNumber } from "../command.js";
import { countDown } from "../terminal/countdown.js";
import { withSignals } from "../terminal/foreground.js";
import { hasTerminal, prompts, toSource } from "../terminal/input.js";
import { print, tell, warn } from "../terminal/output.js";

const countdownSeconds = 10;
const unitMs: Readonly<Record<string, number>> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/** A length of time from now, the next such time of day, or a date and time. */
export function parseUntil(text: string, now: Date = new Date()): Date {
  const typed = text.trim().toLowerCase();
  if (/^(\d+(\.\d+)? ?[smhd] ?)+$/.test(typed)) {
    const parts = [...typed.matchAll(/([\d.]+) ?(\w)/g)];
    return new Date(
      parts.reduce((sum, [, count, unit = ""]) => sum + Number(count) * (unitMs[unit] ?? 0), +now),
    );
  }
  const [, hour, minute, half] = /^(\d\d?)(?::([0-5]\d))? ?([ap]m)?$/.exec(typed) ?? [];
  if ((minute || half) && Number(hour) <= (half ? 12 : 23)) {
    const time = new Date(now);
    time.setHours(
      half ? (Number(hour) % 12) + (half === "pm" ? 12 : 0) : Number(hour),
      Number(minute ?? 0),
      0,
      0,
    );
    if (time <= now) time.setDate(time.getDate() + 1);
    return time;
  }
  const date = new Date(/^\d{4}-\d\d-\d\d[t ]\d\d:\d\d/.test(typed) ? text.trim() : Number.NaN);
  if (!Number.isNaN(date.getTime())) return date;
  throw new InvalidArgumentError(
    "Give a time (07:30), a length (8h, 90m) or a date and time (2027-01-31T07:30).",
  );
}

function narrator(hosts: readonly Host[]) {
  const label = (name: string): string => labelOf(hosts.find((host) => host.name === name) ?? { name });
  const limitLine = ({ host, resetsAt, retryAt }: HostLimit): string =>
    resetsAt
      ? `  ${label(host)} resets at ${describeTime(resetsAt)}.`
      : `  ${label(host)} did not say when it resets. It is worth trying again at ${describeTime(retryAt)}.`;
  const legLine = ({ host, startedAt, endedAt, ending, handoff }: Leg, index: number): string =>
    `${index + 1}. ${label(host)}, ${describeTime(startedAt)} to ${describeTime(endedAt)}, ${ending}${handoff ? `, handoff ${handoff}` : ""}`;

  function tellEvent(event: RunEvent): void {
    if (event.type === "warning") warn([event.message]);
    if (event.type === "skipped") warn([`${label(event.host)} is skipped. ${event.cause}`]);
    if (event.type === "ended" && event.leg.ending === "usage-limit") {
      const reset = event.resetsAt ? `, which resets at ${describeTime(event.resetsAt)}` : "";
      tell(`${label(event.leg.host)} is at its usage limit${reset}.`);
    }
    if (event.type === "waiting") {
      tell(
        [
          ...event.limits.map(limitLine),
          `Waiting until ${describeTime(event.until)}. Ctrl-C stops the run.`,
        ].join("\n"),
      );
    }
    if (event.type === "starting") {
      if (event.verification) tell(describeVerification(event.verification).join("\n"));
      const handoff = event.handoff ? ` with ${event.handoff}` : "";
      tell(`${event.resumes ? "Resuming" : "Starting"} ${label(event.host)}${handoff}…`, "dim");
    }
  }

  function showSummary(ran: Ran, words: readonly string[]): void {
    const skipped = ran.skipped.map(({ host, cause }) => `Skipped: ${label(host)}. ${cause}`);
    print(
      [...ran.legs.map(legLine), ...skipped, ran.message, ...(ran.limits ?? []).map(limitLine)].join("\n"),
    );
    const source = ran.session ?? ran.handoff;
    if (source && (ran.ending !== "finished" || ran.reason === "drift")) {
      print(`To carry on: ${shellLine(["baton", "run", ...words, "--from", source])}`);
    }
  }
  return { label, tellEvent, showSummary };
}

export function addRunCommand(program: Command): void {
  addCommand(
    program,
    "run [hosts...]",
    "keep the work going through usage limits, by switching host or waiting",
    "baton run claude codex",
    'baton run claude codex --headless --prompt "Make the test suite pass"',
    "baton run claude",
  )
    .option("--prompt <text>", "start new work with this message")
    .option("--from [source]", "continue a handoff or a session (default: a killed run's, or the likeliest)")
    .option("--headless", "run the hosts without their interfaces")
    .option("--no-wait", "stop when every host is at its limit")
    .option("--max-legs <count>", "the most times to start a host (default: 50)", wholeNumber)
    .option("--until <time>", "when to stop, as 07:30 or 8h (default: 24h headless, or of waiting)", (text) =>
      parseUntil(text),
    )
    .option("--accept-drift", "go ahead though the workspace has changed")
    .option("--budget <characters>", "the size that each handoff stays within", wholeNumber)
    .action(
      act<Omit<RunOptions, "from"> & { from?: string | true }>(async ({ baton, hosts, args, options }) => {
        const { headless, json, from, cwd } = options;
        if (!headless && !hasTerminal()) {
          throw new BatonError("usage", "There is no terminal here for a host to take over. Add --headless.");
        }
        const { label, tellEvent, showSummary } = narrator(hosts);
        const stopping = new AbortController();
        let hostHasTerminal = false;
        const onSignal = (signal: NodeJS.Signals): void => {
          // Ctrl-C is then the host's own, which it may use to close an editor or to interrupt a turn.
          if (signal !== "SIGINT" || !hostHasTerminal) stopping.abort(signal);
        };
        const decide: RunOptions["decide"] = async ({ next }) => {
          const line = (left: number): string =>
            `${label(next)} takes over in ${left} s. Enter: now, w: wait for the reset, q: quit`;
          const keys = { "\r": "go", "\n": "go", w: "wait", q: "quit", "\x03": "stop" } as const;
          const answer = (await countDown(countdownSeconds, line, keys, stopping.signal)) ?? "go";
          if (answer === "stop") stopping.abort("SIGINT");
          return answer === "stop" ? "quit" : answer;
        };
        const source = typeof from === "string" ? await toSource(from) : from;
        const ran = await withSignals(onSignal, () =>
          baton.run({
            ...options,
            hosts: args.flatMap((arg) => (/\s/.test(arg) ? arg : arg.split(",").filter(Boolean))),
            from: source,
            output: json ? "stderr" : "inherit",
            signal: stopping.signal,
            choose: prompts().choose,
            decide: headless ? undefined : decide,
            onEvent(event) {
              hostHasTerminal = !headless && event.type === "starting";
              tellEvent(event);
            },
          }),
        );
        const signalled = 128 + constants.signals[stopping.signal.reason as NodeJS.Signals];
        const exitCode =
          ran.reason === "stopped" ? signalled : (ran.status ?? (ran.reason === "finished" ? 0 : 1));
        const words = [...args, ...(headless ? ["--headless"] : []), ...(cwd ? ["--cwd", cwd] : [])];
        return { json: ran, show: () => showSummary(ran, words), exitCode };
      }),
    );
}
