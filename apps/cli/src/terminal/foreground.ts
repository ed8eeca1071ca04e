import type { RunningHost } from "@baton-handoff/operations";

/** Handles these signals while `work` runs, and no longer. */
export async function withSignals<Result>(
  handle: (signal: NodeJS.Signals) => void,
  work: () => Promise<Result>,
): Promise<Result> {
  const signals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
  for (const signal of signals) process.on(signal, handle);
  try {
    return await work();
  } finally {
    for (const signal of signals) process.off(signal, handle);
  }
}

/** Waits for a host that has the foreground, and returns the exit code that a shell would report. */
export function waitInForeground(host: RunningHost): Promise<number> {
  const forward = (signal: NodeJS.Signals): void => {
    // Ctrl-C reaches the host by itself. Dying of it here would orphan the host.
    if (signal !== "SIGINT") void host.signal(signal);
  };
  return withSignals(forward, async () => (await host.exited).status);
}
