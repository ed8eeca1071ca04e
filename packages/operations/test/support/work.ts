import { chmodSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import type { Host, SessionInfo } from "@baton-handoff/core";
import { findProgram } from "@baton-handoff/core/internal/system";
import type { Scratch } from "@baton-handoff/test-support";
import { startTranscript } from "@baton-handoff/test-support/transcripts";

export { draft, fakeToken } from "@baton-handoff/test-support/draft";

export const minutesAgo = (minutes: number) => new Date(Date.now() - minutes * 60_000);

let number = 0;

/** A session of one finished turn. More steps may follow before `save()`. */
export function session(
  user: Scratch,
  request: string,
  minutes: number,
  options = {},
  host: "claude" | "codex" = "claude",
) {
  const place = { home: user.home, cwd: user.cwd };
  return startTranscript(host, { ...place, number: ++number, startedAt: minutesAgo(minutes), ...options })
    .user(request)
    .say("Working on it.");
}

/** Gives the user a PATH with git and these programs. Each records how it was started, and exits. */
export function installHosts(user: Scratch, names: string[], exitCode = 0) {
  const script = `#!${process.execPath}
    const started = { args: process.argv.slice(2), cwd: process.cwd() };
    require("fs").writeFileSync(process.env.HOME + "/started.json", JSON.stringify(started));
    console.log("the host's own output"); process.exit(${exitCode});`;
  for (const name of names) chmodSync(user.write(`../bin/${name}`, script), 0o755);
  user.env.PATH = [join(user.base, "bin"), dirname(findProgram("git", user.env) as string)].join(delimiter);
  return () => JSON.parse(user.read(join(user.home, "started.json"))) as { args: string[]; cwd: string };
}

/** A host with no format and no launcher, which keeps all its sessions in one file. */
export function toyHost(user: Scratch, given: (Partial<SessionInfo> & { id: string })[], name = "toy"): Host {
  const path = user.write(`../${name}.db`, "sessions");
  const sessions = given.map((one, index) => ({
    path,
    cwd: user.cwd,
    updatedAt: minutesAgo(10 * (index + 1)).toISOString(),
    ending: "finished" as const,
    headless: false,
    ...one,
  }));
  return {
    name,
    sessions: {
      calling: () => undefined,
      list: async ({ id = "" }) => sessions.filter((one) => one.id.startsWith(id)),
      detect: async (file) => file === path,
      async read(_, { id, onEvent }) {
        const one = sessions.find((each) => each.id === id) ?? sessions[0];
        onEvent({ type: "user", text: one.lastRequest ?? "Tidy the shop" });
        onEvent({ type: "agent", text: "Working on it." });
        return { ...one, warnings: [] };
      },
    },
  };
}
