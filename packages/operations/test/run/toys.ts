import { chmodSync, existsSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "@baton-handoff/test-support";
import { libraryFor } from "@baton-handoff/test-support/library";
import { vi } from "vitest";
import toyHosts from "./toy-hosts.mjs";

export const toyModule = join(import.meta.dirname, "toy-hosts.mjs");
export const request = "Fix the cart total. Never touch the tax table.";
export const hour = 3_600_000;

export const limit = (say?: string, resetsIn?: number, more = {}) => ({
  say,
  ending: "usage-limit",
  resetsIn,
  ...more,
});
export const soon = <T>(check: () => T) => vi.waitFor(check, { timeout: 30_000, interval: 25 });

/** A user with the toy hosts, each of which plays its script one turn for each start. */
export function withToys(scripts: Record<string, object[]>) {
  const user = scratch();
  const folder = join(user.home, "toys");
  for (const { name } of toyHosts) {
    user.write(join(folder, `${name}.script`), JSON.stringify(scripts[name] ?? []));
    const program = `#!/bin/sh\nexec "${process.execPath}" "${join(import.meta.dirname, "toy-program.cjs")}" "$@"\n`;
    chmodSync(user.write(join(user.home, "bin", `toy-${name}`), program), 0o755);
  }
  user.env.PATH = `${join(user.home, "bin")}:${user.env.PATH}`;
  const baton = libraryFor(user, { adapters: toyHosts });
  const events = [];
  const run = (options = {}) =>
    baton.run({
      hosts: Object.keys(scripts),
      headless: true,
      output: "ignore",
      prompt: "from" in options ? undefined : request,
      ...options,
      onEvent(event) {
        events.push(event);
        options.onEvent?.(event);
      },
    });
  const starts = () =>
    existsSync(join(folder, "starts"))
      ? user
          .read(join(folder, "starts"))
          .trim()
          .split("\n")
          .map((line) => JSON.parse(line))
      : [];
  const job = () => Number(user.read(join(folder, "job")));
  return { user, baton, run, events, starts, job };
}
